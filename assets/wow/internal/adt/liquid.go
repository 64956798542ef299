package adt

import (
	"encoding/binary"
	"io"
	"math"

	"github.com/overland-engine/overland/assets/wow/internal/chunked"
)

// MaxLiquids is the most liquid surfaces over one chunk.
const MaxLiquids = 16

// LiquidKind is what a liquid is.
type LiquidKind uint8

// The kinds of liquid, in the order of both the chunk's flags and the game's first liquid types.
const (
	River LiquidKind = iota
	Ocean
	Magma
	Slime
	LiquidKinds
)

const liquidSide = ChunkCells + 1

// Liquid is one surface over a chunk.
type Liquid struct {
	Kind    LiquidKind
	wet     uint64
	heights [liquidSide * liquidSide]float32
}

// Covers reports whether the surface lies over a cell.
func (l *Liquid) Covers(column, row int) bool { return l.wet>>(row*ChunkCells+column)&1 != 0 }

// Corner returns the surface's height at a corner of a cell that it covers.
func (l *Liquid) Corner(column, row int) float32 { return l.heights[row*liquidSide+column] }

// setCorner takes the level in place of the huge numbers that mark unused corners.
func (l *Liquid) setCorner(column, row int, height, level float32) {
	if !chunked.Plausible(height) {
		height = level
	}
	l.heights[row*liquidSide+column] = height
}

// liquidRecord is one surface in MH2O. Its offsets count from that chunk's payload.
type liquidRecord struct {
	Type, Format               uint16
	Level, _                   float32
	Column, Row, Columns, Rows uint8
	MaskOffset, VerticesOffset uint32
}

// The vertex formats. All but the flat one start with heights.
const (
	formatFlat = 2
	lastFormat = 3
)

// readLiquids takes the chunk's surfaces from MH2O, in place of its own, if there are any there.
func (c *Chunk) readLiquids(liquids *io.SectionReader, index int) error {
	if liquids.Size() == 0 {
		return nil
	}
	var entry struct{ Offset, Count, _ uint32 }
	if err := chunked.Decode(liquids, int64(index*binary.Size(entry)), &entry); err != nil || entry.Count == 0 {
		return err
	}
	if entry.Count > MaxLiquids {
		return chunked.Damaged("a chunk has %d liquids, and the limit is %d", entry.Count, MaxLiquids)
	}
	records := make([]liquidRecord, entry.Count)
	if err := chunked.Decode(liquids, int64(entry.Offset), records); err != nil {
		return err
	}
	c.Liquids = make([]Liquid, len(records))
	for i := range records {
		if err := records[i].read(&c.Liquids[i], liquids); err != nil {
			return err
		}
	}
	return nil
}

func (r *liquidRecord) read(l *Liquid, liquids *io.SectionReader) (err error) {
	// Types beyond these are told apart only by a database.
	const lastRegularType = 20
	column, row, columns, rows := int(r.Column), int(r.Row), int(r.Columns), int(r.Rows)
	switch {
	case r.Format > lastFormat:
		return chunked.Later("the file's liquids take their layout from a database")
	case column+columns > ChunkCells || row+rows > ChunkCells || !chunked.Plausible(r.Level):
		return chunked.Damaged("a liquid lies outside the chunk")
	case r.Type >= 1 && r.Type <= lastRegularType:
		l.Kind = LiquidKind(r.Type-1) % LiquidKinds
	}
	var mask []byte
	if r.MaskOffset != 0 {
		if mask, err = chunked.Bytes(liquids, int64(r.MaskOffset), int64(columns*rows+7)/8); err != nil {
			return err
		}
	}
	for i := range columns * rows {
		if mask == nil || mask[i/8]>>(i%8)&1 != 0 {
			l.wet |= 1 << ((row+i/columns)*ChunkCells + column + i%columns)
		}
	}
	for i := range l.heights {
		l.heights[i] = r.Level
	}
	if r.VerticesOffset == 0 || r.Format == formatFlat {
		return nil
	}
	heights := make([]float32, (columns+1)*(rows+1))
	err = chunked.Decode(liquids, int64(r.VerticesOffset), heights)
	for i, height := range heights {
		l.setCorner(column+i%(columns+1), row+i/(columns+1), height, r.Level)
	}
	return err
}

// readOldLiquids reads MCLQ, which has a surface for each kind that the chunk's flags name.
func (s *storedChunk) readOldLiquids() (liquids []Liquid, err error) {
	const (
		riverFlag             = 0x4
		surfaceBytes          = 804
		vertices, vertexBytes = 8, 8
		cells                 = vertices + vertexBytes*liquidSide*liquidSide
		dry                   = 0xF
	)
	if s.Liquids == 0 || s.LiquidSize <= chunked.Framing {
		return nil, nil
	}
	data, err := s.part("MCLQ", s.Liquids, int64(s.LiquidSize)-chunked.Framing)
	number := func(at int) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(data[at:])) }
	for kind := range LiquidKinds {
		if s.Flags&(riverFlag<<kind) == 0 || len(data) < surfaceBytes {
			continue
		}
		l, level := Liquid{Kind: kind}, number(0)
		for i := range l.heights {
			l.setCorner(i%liquidSide, i/liquidSide, number(vertices+vertexBytes*i+4), level)
		}
		for i := range ChunkCells * ChunkCells {
			if data[cells+i]&dry != dry {
				l.wet |= 1 << i
			}
		}
		if chunked.Plausible(level) {
			liquids = append(liquids, l)
		}
		data = data[surfaceBytes:]
	}
	return liquids, err
}
