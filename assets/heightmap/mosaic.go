package heightmap

import (
	"image"
	"slices"
)

// mosaicBandRows is the height of the bands that a mosaic indexes its pieces by.
const mosaicBandRows = 64

// mosaic joins rasters that it does not own. Where they overlap, the first that has ground gives it.
type mosaic struct {
	name  string
	facts Facts
	size  image.Point
	// piecesByBand has the pieces that overlap each band of rows, in order of precedence.
	piecesByBand [][]*piece
}

// piece is a raster and its position in a mosaic.
type piece struct {
	Raster
	bounds image.Rectangle
	// A stored value becomes offset + scale × value, which is in the units of the mosaic.
	scale, offset float64
}

// newMosaic puts each of parts at the origin with the same index. Its units are those of facts.
func newMosaic(name string, facts Facts, parts []Raster, origins []image.Point) *mosaic {
	pieces := make([]piece, len(parts))
	var bounds image.Rectangle
	for i, part := range parts {
		pieces[i] = piece{Raster: part, bounds: image.Rectangle{Max: getSize(part)}.Add(origins[i]), scale: 1}
		if own := part.Facts(); facts.Scale != 0 {
			pieces[i].scale = own.Scale / facts.Scale
			pieces[i].offset = (own.Offset - facts.Offset) / facts.Scale
		}
		bounds = bounds.Union(pieces[i].bounds)
	}
	m := &mosaic{name: name, facts: facts, size: bounds.Size(), piecesByBand: make([][]*piece, bounds.Dy()/mosaicBandRows+1)}
	for i := range pieces {
		p := &pieces[i]
		p.bounds = p.bounds.Sub(bounds.Min)
		for band := p.bounds.Min.Y / mosaicBandRows; band*mosaicBandRows < p.bounds.Max.Y; band++ {
			m.piecesByBand[band] = append(m.piecesByBand[band], p)
		}
	}
	return m
}

func getSize(raster Raster) image.Point { return image.Pt(raster.Size()) }

func (m *mosaic) Name() string              { return m.name }
func (m *mosaic) Size() (width, height int) { return m.size.X, m.size.Y }
func (m *mosaic) Facts() Facts              { return m.facts }
func (m *mosaic) Close() error              { return nil }

func (m *mosaic) ReadRow(values []float32, column, row int) error {
	for i := range values {
		values[i] = noGround()
	}
	requested := image.Rect(column, row, column+len(values), row+1)
	var buffer []float32
	for _, p := range m.piecesByBand[row/mosaicBandRows] {
		overlap := requested.Intersect(p.bounds)
		if overlap.Empty() {
			continue
		}
		buffer = slices.Grow(buffer[:0], overlap.Dx())[:overlap.Dx()]
		if err := p.ReadRow(buffer, overlap.Min.X-p.bounds.Min.X, row-p.bounds.Min.Y); err != nil {
			return err
		}
		destination := values[overlap.Min.X-column:][:len(buffer)]
		for i, value := range buffer {
			if isNaN(destination[i]) {
				destination[i] = Units{Scale: p.scale, Offset: p.offset}.metres(value)
			}
		}
	}
	return nil
}
