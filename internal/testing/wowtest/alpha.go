package wowtest

// Alpha gives the texels of a 64×64 alpha map.
type Alpha func(x, y int) uint8

// Plain returns a layer with a byte for each texel.
func (a Alpha) Plain(texture int) Layer {
	data := zeros(4096)
	for i := range data {
		data[i] = a(i%64, i/64)
	}
	return Layer{texture, 0x100, data}
}

// Nibbles returns a layer with the top four bits of each texel.
func (a Alpha) Nibbles(texture int) Layer {
	data := zeros(2048)
	for i, value := range a.Plain(texture).Alpha {
		data[i/2] |= value >> 4 << (i % 2 * 4)
	}
	return Layer{texture, 0x100, data}
}

// Runs returns a layer that is run-length coded.
func (a Alpha) Runs(texture int) Layer {
	var data []byte
	for rest := a.Plain(texture).Alpha; len(rest) > 0; {
		count := 1
		for count < min(127, len(rest)) && rest[count] == rest[0] {
			count++
		}
		if count > 2 {
			data = append(data, 0x80|byte(count), rest[0])
		} else {
			count = min(5, len(rest))
			data = append(append(data, byte(count)), rest[:count]...)
		}
		rest = rest[count:]
	}
	return Layer{texture, 0x300, data}
}
