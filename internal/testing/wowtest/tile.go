package wowtest

import (
	"image"
	"slices"
)

// Tile is an ADT.
type Tile struct {
	At image.Point
	// Height takes a place in cells from the corner of the map. Nil is level at 0.
	Height     func(x, y float64) float32
	Textures   []string
	Placements []Placement
	// Chunk says what else each chunk has. Nil gives them nothing.
	Chunk func(column, row int) Chunk
}

// Chunk is what an MCNK has besides heights.
type Chunk struct {
	Flags  int
	Holes  uint16
	Layers []Layer
	// Tints is blue, green, red and alpha for each of the 145 vertices.
	Tints []byte
	// OldLiquid is the payload of MCLQ.
	OldLiquid []byte
	Liquids   []Liquid
}

// EdgesComplete is the flag of a chunk whose 4-bit alpha maps have their last row and column.
const EdgesComplete = 0x8000

// Layer is one of a chunk's textures.
type Layer struct {
	Texture, Flags int
	Alpha          []byte
}

// Liquid is one surface in MH2O.
type Liquid struct {
	Type, Format uint16
	Level        float32
	Cells        image.Rectangle
	Mask         []byte
	Heights      []float32
}

// Bytes returns the file.
func (t Tile) Bytes() []byte {
	chunks := make([]Chunk, 256)
	for i := 0; t.Chunk != nil && i < len(chunks); i++ {
		chunks[i] = t.Chunk(i%16, i/16)
	}
	var paths []string
	var records []byte
	for _, p := range t.Placements {
		if !slices.Contains(paths, p.Path) {
			paths = append(paths, p.Path)
		}
		records = append(records, p.record(slices.Index(paths, p.Path))...)
	}
	textures, _ := names(t.Textures)
	models, offsets := names(paths)
	file := Bytes(Tagged("MVER", 18), Tagged("MHDR", zeros(64)))
	const header, index = 20, 92
	for i, part := range [][]byte{
		Tagged("MCIN", zeros(4096)), Tagged("MTEX", textures), Tagged("MMDX"), Tagged("MMID"), Tagged("MWMO", models),
		Tagged("MWID", offsets), Tagged("MDDF"), Tagged("MODF", records), nil, liquids(chunks),
	} {
		if part != nil {
			put(file, header+4+4*i, len(file)-header)
			file = append(file, part...)
		}
	}
	for i, chunk := range chunks {
		data := t.chunkBytes(i%16, i/16, chunk)
		put(file, index+16*i, len(file), len(data))
		file = append(file, data...)
	}
	return file
}

func (t Tile) chunkBytes(column, row int, c Chunk) []byte {
	const base = 16
	heights := make([]float32, 145)
	for i := range heights {
		x, y := float64(i%17), float64(i/17)
		if x > 8 {
			x, y = x-8.5, y+0.5
		}
		if heights[i] = -base; t.Height != nil {
			heights[i] += t.Height(float64(128*t.At.X+8*column)+x, float64(128*t.At.Y+8*row)+y)
		}
	}
	var layers, alphas []byte
	for _, l := range c.Layers {
		layers, alphas = Bytes(layers, l.Texture, l.Flags, len(alphas), 0), append(alphas, l.Alpha...)
	}
	data := zeros(128)
	add := func(field int, part []byte) {
		put(data, field, 8+len(data))
		data = append(data, part...)
	}
	add(20, Tagged("MCVT", heights))
	// These two take more room than they declare, as in the game's files.
	add(24, Bytes(Tagged("MCNR", zeros(435)), zeros(13)))
	add(96, Bytes(Tagged("MCLQ"), c.OldLiquid))
	add(28, Tagged("MCLY", layers))
	add(36, Tagged("MCAL", alphas))
	if c.Tints != nil {
		c.Flags |= 0x40
		add(116, Tagged("MCCV", c.Tints))
	}
	put(data, 0, c.Flags, column, row, len(c.Layers))
	put(data, 40, len(alphas)+8)
	put(data, 60, c.Holes)
	put(data, 100, len(c.OldLiquid)+8,
		float32((32-float64(t.At.Y)-float64(row)/16)*TileSize), float32((32-float64(t.At.X)-float64(column)/16)*TileSize), float32(base))
	return Tagged("MCNK", data)
}

func liquids(chunks []Chunk) []byte {
	data := zeros(12 * 256)
	for i, chunk := range chunks {
		if len(chunk.Liquids) == 0 {
			continue
		}
		first := len(data)
		put(data, 12*i, first, len(chunk.Liquids))
		data = append(data, zeros(24*len(chunk.Liquids))...)
		for j, l := range chunk.Liquids {
			at := first + 24*j
			put(data, at, l.Type, l.Format, l.Level, l.Level, uint8(l.Cells.Min.X), uint8(l.Cells.Min.Y), uint8(l.Cells.Dx()), uint8(l.Cells.Dy()))
			for k, part := range [][]byte{l.Mask, Bytes(l.Heights)} {
				if len(part) > 0 {
					put(data, at+16+4*k, len(data))
					data = append(data, part...)
				}
			}
		}
	}
	if len(data) == 12*256 {
		return nil
	}
	return Tagged("MH2O", data)
}

// OldLiquid returns one level surface of MCLQ.
func OldLiquid(level float32, wet func(column, row int) bool) []byte {
	data := Bytes(level, level)
	for range 81 {
		data = append(data, Bytes(0, level)...)
	}
	for i := range 64 {
		if data = append(data, 0x0F); wet(i%8, i/8) {
			data[len(data)-1] = 0x41
		}
	}
	return append(data, zeros(84)...)
}
