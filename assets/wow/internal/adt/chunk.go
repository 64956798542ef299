package adt

import (
	"io"

	"github.com/overland-engine/overland/assets/wow/internal/chunked"
)

const (
	// MaxLayers is the most textures on one chunk.
	MaxLayers = 4
	// MaxChunkBytes is the size of the largest chunk.
	MaxChunkBytes = 256 << 10

	// A row of 9 corners and the row of 8 centres after it.
	vertexStride  = 2*ChunkCells + 1
	chunkVertices = ChunkCells*vertexStride + ChunkCells + 1
)

// The flags of a chunk.
const (
	chunkHasTints      = 0x40
	chunkEdgesComplete = 0x8000
	chunkFineHoles     = 0x10000
)

// Chunk is 8×8 cells of ground. Each cell is four triangles around its centre.
type Chunk struct {
	Layers []Layer
	// Weighted says that the layers' alphas are their shares, the first having the rest. Otherwise
	// each layer is painted over those before it.
	Weighted bool
	Liquids  []Liquid

	heights [chunkVertices]float32
	holes   uint16
	// tints is blue, green, red and alpha for each vertex, or nil.
	tints       []byte
	storedBytes int
}

// chunkHeader opens MCNK. Its offsets count from the tag, and its sizes include the framing.
type chunkHeader struct {
	Flags, _, _, LayerCount, _, Heights, _, Layers, _, Alphas, AlphaSize uint32
	_                                                                    [4]uint32
	Holes, _                                                             uint16
	_                                                                    [8]uint32
	Liquids, LiquidSize                                                  uint32
	_, _, Base                                                           float32
	Tints                                                                uint32
}

func readChunk(file *io.SectionReader, offset int64, bigAlpha bool, textures int) (*Chunk, error) {
	payload, err := chunked.At(file, offset, "MCNK")
	if err != nil {
		return nil, err
	}
	if payload.Size() > MaxChunkBytes {
		return nil, chunked.Damaged("a chunk has %d bytes, and the limit is %d", payload.Size(), MaxChunkBytes)
	}
	data, err := chunked.Records[byte](payload)
	if err != nil {
		return nil, err
	}
	stored := storedChunk{data: data}
	if err := chunked.Decode(chunked.Section(data), 0, &stored.chunkHeader); err != nil {
		return nil, err
	}
	if stored.Flags&chunkFineHoles != 0 {
		return nil, chunked.Later("the file's chunks have the finer holes of 5.3 and after")
	}
	c := &Chunk{Weighted: bigAlpha, holes: stored.Holes, storedBytes: len(data)}
	if err := stored.readHeights(&c.heights); err != nil {
		return nil, err
	}
	if c.Layers, err = stored.readLayers(bigAlpha, textures); err != nil {
		return nil, err
	}
	if stored.Flags&chunkHasTints != 0 && stored.Tints != 0 {
		if c.tints, err = stored.part("MCCV", stored.Tints, 4*chunkVertices); err != nil {
			return nil, err
		}
	}
	c.Liquids, err = stored.readOldLiquids()
	return c, err
}

type storedChunk struct {
	chunkHeader
	data []byte
}

// part returns a sub-chunk's payload. The caller gives the size, since some declare a false one.
func (s *storedChunk) part(tag string, offset uint32, size int64) ([]byte, error) {
	start := int64(offset) // The chunk's own framing and the sub-chunk's cancel out.
	if start < chunked.Framing || size < 0 || start+size > int64(len(s.data)) {
		return nil, chunked.Damaged("a chunk's %s lies outside the data", tag)
	}
	if found := s.data[start-chunked.Framing:]; string([]byte{found[3], found[2], found[1], found[0]}) != tag {
		return nil, chunked.Damaged("a chunk's %s is not where the header says", tag)
	}
	return s.data[start : start+size], nil
}

func (s *storedChunk) readHeights(heights *[chunkVertices]float32) error {
	data, err := s.part("MCVT", s.Heights, 4*chunkVertices)
	if err == nil {
		err = chunked.Decode(chunked.Section(data), 0, heights[:])
	}
	if err != nil {
		return err
	}
	for i := range heights {
		heights[i] += s.Base
	}
	if !chunked.Plausible(heights[:]...) {
		return chunked.Damaged("a height is out of range")
	}
	return nil
}

func corner(column, row int) int { return row*vertexStride + column }
func centre(column, row int) int { return corner(column, row) + ChunkCells + 1 }

// Corner returns the height at the north-west corner of a cell. Column and row run from 0 to 8.
func (c *Chunk) Corner(column, row int) float32 { return c.heights[corner(column, row)] }

// Centre returns the height in the middle of a cell.
func (c *Chunk) Centre(column, row int) float32 { return c.heights[centre(column, row)] }

// Hole reports whether a cell has no ground.
func (c *Chunk) Hole(column, row int) bool { return c.holes>>(4*(row/2)+column/2)&1 != 0 }

// Tinted reports whether the chunk's vertices have colours.
func (c *Chunk) Tinted() bool { return c.tints != nil }

// Tint returns what multiplies red, green and blue at a point of a tinted chunk, given in cells.
func (c *Chunk) Tint(x, y float32) (factors [3]float32) {
	const neutral = 127
	column, row := min(int(x), ChunkCells-1), min(int(y), ChunkCells-1)
	// The point is in the triangle between the cell's centre and its nearest side.
	outward, along := x-float32(column)-0.5, y-float32(row)-0.5
	first, across, step := corner(column, row), 1, vertexStride
	if outward*outward < along*along {
		outward, along, across, step = along, outward, step, across
	}
	if outward > 0 {
		first += across
	} else {
		outward = -outward
	}
	a, b, middle := c.tints[4*first:], c.tints[4*(first+step):], c.tints[4*centre(column, row):]
	for i := range factors {
		factors[2-i] = (float32(a[i])*(outward-along) + float32(b[i])*(outward+along) + float32(middle[i])*(1-2*outward)) / neutral
	}
	return factors
}
