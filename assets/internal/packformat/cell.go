package packformat

import (
	"encoding/binary"
	"fmt"

	"github.com/overland-engine/overland/assets"
)

// MaxCellBytes is the size of the largest cell before compression: about 250,000 placements.
const MaxCellBytes = 1 << 24

// The least that each item of a cell takes.
const (
	modelRefBytes  = 1 + 6*8 + 8
	placementBytes = 8 + 1 + 7*8
)

// Cell encodes a valid cell.
func (e *Encoder) Cell(cell *assets.Cell) ([]byte, error) {
	raw := appendCount(nil, len(cell.Models))
	for i := range cell.Models {
		ref := &cell.Models[i]
		raw = appendCounted(raw, []byte(ref.Path))
		raw = appendFloat64s(raw, boxFields(&ref.Bounds)...)
		raw = binary.LittleEndian.AppendUint64(raw, uint64(ref.Bytes))
	}
	raw = appendCount(raw, len(cell.Placements))
	for i := range cell.Placements {
		placement := &cell.Placements[i]
		raw = appendCount(binary.LittleEndian.AppendUint64(raw, placement.ID), placement.Model)
		raw = appendFloat64s(raw, transformFields(&placement.Transform)...)
	}
	raw = appendProperties(raw, &cell.Properties, len(cell.Placements))
	if len(raw) > MaxCellBytes {
		return nil, fmt.Errorf("the cell's %d placements and their properties take more than a pack's limit of %d bytes", len(cell.Placements), MaxCellBytes)
	}
	return e.compress(raw), nil
}

// Cell decodes a cell.
func (d *Decoder) Cell(data []byte) (*assets.Cell, error) {
	cell := new(assets.Cell)
	return validated(cell, d.decompress(data, MaxCellBytes, func(c *cursor) {
		cell.Models = make([]assets.ModelRef, c.count(modelRefBytes))
		for i := range cell.Models {
			ref := &cell.Models[i]
			ref.Path = string(c.counted())
			c.float64s(boxFields(&ref.Bounds)...)
			ref.Bytes = int64(c.uint64())
		}
		cell.Placements = make([]assets.Placement, c.count(placementBytes))
		for i := range cell.Placements {
			placement := &cell.Placements[i]
			placement.ID, placement.Model = c.uint64(), c.upTo(len(cell.Models))
			c.float64s(transformFields(&placement.Transform)...)
		}
		cell.Properties = c.properties(len(cell.Placements))
	}))
}

func appendProperties(raw []byte, p *assets.Properties, placements int) []byte {
	raw = appendCount(raw, len(p.Names))
	for _, name := range p.Names {
		raw = appendCounted(raw, []byte(name))
	}
	for placement := range placements {
		for column := range p.Names {
			raw = appendCount(raw, len(p.Value(placement, column)))
		}
	}
	return append(raw, p.Text...)
}

func (c *cursor) properties(placements int) (p assets.Properties) {
	// Each name takes a byte for its own length, and one for each placement's value.
	names := c.count(1 + placements)
	if names == 0 {
		return p
	}
	p.Names, p.Ends = make([]string, names), make([]uint32, names*placements)
	for i := range p.Names {
		p.Names[i] = string(c.counted())
	}
	end := 0
	for i := range p.Ends {
		end += c.upTo(max(len(c.rest)-end, 0))
		p.Ends[i] = uint32(end)
	}
	p.Text = string(c.take(end))
	return p
}

func boxFields(b *assets.Box) []*float64 {
	return []*float64{&b.Min[0], &b.Min[1], &b.Min[2], &b.Max[0], &b.Max[1], &b.Max[2]}
}

func transformFields(t *assets.Transform) []*float64 {
	return []*float64{&t.Position[0], &t.Position[1], &t.Position[2], &t.Yaw, &t.Pitch, &t.Roll, &t.Scale}
}
