package generate

// fractal is value noise of about -1 to 1, made a row at a time.
type fractal struct {
	seed uint64
	// The widest features are 2^octaves pixels. Each finer octave has persistence times the strength.
	octaves     int
	persistence float32
}

// row works from the coarsest octave, doubling the row in place for each finer one.
func (f fractal) row(y, width int) []float32 {
	values, strength := make([]float32, width+3), float32(1)
	for octave := f.octaves; octave >= 0; octave-- {
		north, share := y>>octave, float32(y&(1<<octave-1))/float32(int(1)<<octave)
		for x := width>>octave + 1; x >= 0; x-- {
			above, below := f.at(octave, x, north), f.at(octave, x, north+1)
			values[x] = (values[x/2]+values[(x+1)/2])/2 + strength*(above+share*(below-above))
		}
		strength *= f.persistence
	}
	return values[:width]
}

func (f fractal) at(octave, x, y int) float32 {
	hash := (f.seed<<56 ^ uint64(octave)<<48 ^ uint64(y)<<24 ^ uint64(x)) * 0x9e3779b97f4a7c15
	hash = (hash ^ hash>>32) * 0xd6e8feb86659fd93
	return float32(int32(hash>>32)) / (1 << 31)
}
