package wow

import (
	"image"
	"image/color"
	"slices"

	"github.com/overland-engine/overland/assets/wow/internal/adt"
)

var liquidColours = [adt.LiquidKinds]color.RGBA{
	adt.River: {52, 104, 124, 255},
	adt.Ocean: {36, 78, 112, 255},
	adt.Magma: {236, 104, 28, 255},
	adt.Slime: {96, 148, 44, 255},
}

// liquidPatch is a rectangle of a liquid's surface.
type liquidPatch struct {
	Kind adt.LiquidKind
	// The edges are in cells from the tile's corner.
	West, North, East, South uint8
	// Corners are the heights at the north-west, north-east, south-west and south-east.
	Corners [4]float32
}

// levelWater is a liquid at one height.
type levelWater struct {
	kind   adt.LiquidKind
	height float32
}

// liquidPatches gives each sloping cell a patch and joins the level ones, so that open sea is two
// triangles a tile.
func liquidPatches(tile *adt.Tile) (patches []liquidPatch) {
	var order []levelWater
	cells := map[levelWater][]image.Point{}
	for at, chunk := range tile.All() {
		for i := range chunk.Liquids {
			l := &chunk.Liquids[i]
			for index := range adt.ChunkCells * adt.ChunkCells {
				column, row := index%adt.ChunkCells, index/adt.ChunkCells
				if !l.Covers(column, row) {
					continue
				}
				cell := at.Mul(adt.ChunkCells).Add(image.Pt(column, row))
				corners := [4]float32{l.Corner(column, row), l.Corner(column+1, row), l.Corner(column, row+1), l.Corner(column+1, row+1)}
				level := levelWater{l.Kind, corners[0]}
				if corners != level.corners() {
					patches = append(patches, newPatch(l.Kind, square(cell, 1), corners))
					continue
				}
				if cells[level] = append(cells[level], cell); len(cells[level]) == 1 {
					order = append(order, level)
				}
			}
		}
	}
	var wet wetCells
	for _, level := range order {
		for _, cell := range cells[level] {
			wet[cell.Y][cell.X] = true
		}
		for _, cell := range cells[level] {
			if wet[cell.Y][cell.X] {
				patches = append(patches, newPatch(level.kind, wet.take(cell), level.corners()))
			}
		}
	}
	return patches
}

func (w levelWater) corners() [4]float32 { return [4]float32{w.height, w.height, w.height, w.height} }

func newPatch(kind adt.LiquidKind, cells image.Rectangle, corners [4]float32) liquidPatch {
	return liquidPatch{kind, uint8(cells.Min.X), uint8(cells.Min.Y), uint8(cells.Max.X), uint8(cells.Max.Y), corners}
}

// wetCells is by row and column, with a dry border on the south and the east.
type wetCells [adt.TileCells + 1][adt.TileCells + 1]bool

// take dries the rectangle that reaches farthest east from a cell, and then farthest south.
func (w *wetCells) take(first image.Point) image.Rectangle {
	r := image.Rectangle{Min: first, Max: first}
	for w[first.Y][r.Max.X] {
		r.Max.X++
	}
	for ; !slices.Contains(w[r.Max.Y][r.Min.X:r.Max.X], false); r.Max.Y++ {
		clear(w[r.Max.Y][r.Min.X:r.Max.X])
	}
	return r
}

// paintLiquids colours the pixels of a chunk's square where a liquid lies above the ground.
func paintLiquids(canvas *image.RGBA, rect image.Rectangle, chunk *adt.Chunk) {
	side := rect.Dx()
	for i := range chunk.Liquids {
		l := &chunk.Liquids[i]
		for pixel := range side * side {
			x, y := pixel%side, pixel/side
			column, row := (2*x+1)*adt.ChunkCells/(2*side), (2*y+1)*adt.ChunkCells/(2*side)
			if l.Covers(column, row) && l.Corner(column, row) > chunk.Corner(column, row) {
				canvas.SetRGBA(rect.Min.X+x, rect.Min.Y+y, liquidColours[l.Kind])
			}
		}
	}
}
