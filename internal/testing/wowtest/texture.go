package wowtest

// Texture is a BLP2 file.
type Texture struct {
	Encoding, AlphaBits, DXT uint8
	Width, Height            int
	Palette                  []byte
	Mips                     [][]byte
}

// Bytes returns the file.
func (t Texture) Bytes() []byte {
	file := Bytes("BLP2", 1, t.Encoding, t.AlphaBits, t.DXT, uint8(1), t.Width, t.Height, zeros(128+1024))
	copy(file[148:], t.Palette)
	for i, mip := range t.Mips {
		put(file, 20+4*i, len(file))
		put(file, 84+4*i, len(mip))
		file = append(file, mip...)
	}
	return file
}

// Picture returns a texture of plain pixels with no mipmaps. Colour gives red, green, blue and alpha.
func Picture(width, height int, colour func(x, y int) [4]uint8) []byte {
	var pixels []byte
	for i := range width * height {
		c := colour(i%width, i/width)
		pixels = append(pixels, c[2], c[1], c[0], c[3])
	}
	return Texture{Encoding: 3, AlphaBits: 8, Width: width, Height: height, Mips: [][]byte{pixels}}.Bytes()
}

// Colour returns a texture of one colour.
func Colour(colour [4]uint8) []byte {
	return Picture(8, 8, func(int, int) [4]uint8 { return colour })
}
