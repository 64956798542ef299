package noise

// Dice is a repeatable sequence of random numbers. Its value is its seed.
type Dice uint32

// Between returns a number from low up to high.
func (d *Dice) Between(low, high float64) float64 {
	*d += 0x632be5ab
	return low + (high-low)*float64(Hash(uint32(*d), 0, 0))/(1<<32)
}

// Chance reports true with the given probability.
func (d *Dice) Chance(probability float64) bool { return d.Between(0, 1) < probability }

// Pick returns one of the choices.
func Pick[T any](d *Dice, choices []T) T { return choices[int(d.Between(0, float64(len(choices))))] }
