package overlay

func (o *Overlay) toggleProfile() {
	switch {
	case o.stopProfile != nil:
		o.tell("wrote " + o.stopProfile())
		o.stopProfile = nil
	case o.options.Profile != nil:
		stop, err := o.options.Profile()
		if err != nil {
			o.tell(err.Error())
			return
		}
		o.stopProfile = stop
	}
}
