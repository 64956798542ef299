package hud

// Pin marks a place on the compass and the maps.
type Pin struct {
	Name string
	// At is x and z in the world.
	At Point
	// Lit marks a place that has been won, and Goal the one to make for.
	Lit, Goal bool
}

// Pin draws a pin's symbol.
func (c *Canvas) Pin(pin *Pin, at Point) {
	radius := 5.0
	if pin.Goal {
		radius = 6.5
	}
	c.Diamond(at, radius+2, Ink.Faded(0.85))
	switch {
	case pin.Lit:
		c.Diamond(at, radius, Amber)
		c.Diamond(at, radius/2.5, Paper)
	case pin.Goal:
		c.Diamond(at, radius, Paper)
		c.Diamond(at, radius/2, Red)
	default:
		c.Diamond(at, radius, Muted)
		c.Diamond(at, radius-2, Ink)
	}
}
