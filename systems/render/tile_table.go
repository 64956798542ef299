package render

import (
	"image"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/systems"
)

const (
	tableColumns, tableRows, entryTexels = 256, 16, 4
	// noPage marks the first entry, which is for ground that has no tile.
	noPage = 255
)

// tileTable tells the shader, for each tile in the picture, where it lies in the world and in the
// atlas. An entry is a column of texels: the eye's x and z in the tile; its slot, zoom and page; and
// its tint. They are drawn, since uploading them would allocate in every frame.
type tileTable struct {
	batch
	image   *ebiten.Image
	entries int
	// latest holds each layer's last entry, which patches that share the tile and tint use again.
	latest []tableEntry
	// pages lists the pages that the entries name.
	pages []int
}

type tableEntry struct {
	number int
	tint   float32
}

func newTileTable() tileTable {
	return tileTable{image: ebiten.NewImageWithOptions(image.Rect(0, 0, tableColumns, tableRows*entryTexels), &ebiten.NewImageOptions{Unmanaged: true})}
}

func (t *tileTable) reset(layers int) {
	t.batch.reset()
	t.entries, t.pages, t.latest = 0, t.pages[:0], slices.Grow(t.latest[:0], layers)[:layers]
	clear(t.latest)
	t.add([entryTexels][4]float32{2: {3: noPage}})
}

// entryFor returns the column and row of a patch's entry.
func (r *Renderer) entryFor(patch *systems.Patch) [2]float32 {
	t, number := &r.table, 0
	if patch.Layer >= 0 && patch.Layer < len(t.latest) {
		latest, tint := &t.latest[patch.Layer], r.tintOf(patch)
		if (latest.number == 0 || latest.tint != tint) && t.entries < tableColumns*tableRows {
			l, tile, eye := r.device.layers[patch.Layer], r.engine.Info().TileRect(patch.Tile), r.projector.camera.Eye
			slot := l.slot.Bounds().Min.Div(assets.ImageSide)
			*latest = tableEntry{t.entries, tint}
			t.add([entryTexels][4]float32{
				fixedPoint((eye[0] - tile.MinX) / tile.Width()), fixedPoint((eye[2] - tile.MinZ) / tile.Width()),
				{float32(slot.X), float32(slot.Y), float32(patch.Tile.Zoom()), float32(l.page)}, {128 * tint},
			})
			if !slices.Contains(t.pages, l.page) {
				t.pages = append(t.pages, l.page)
			}
		}
		number = latest.number
	}
	return [2]float32{float32(number % tableColumns), float32(number / tableColumns)}
}

func (t *tileTable) add(texels [entryTexels][4]float32) {
	x, y := float32(t.entries%tableColumns), float32(t.entries/tableColumns*entryTexels)
	for i, bytes := range texels {
		// This triangle covers the centre of one texel and of no other.
		for _, corner := range [...][2]float32{{0, 0}, {1.5, 0}, {0, 1.5}} {
			t.indices = append(t.indices, uint32(len(t.vertices)))
			t.vertices = append(t.vertices, ebiten.Vertex{
				DstX: x + corner[0], DstY: y + float32(i) + corner[1],
				ColorR: bytes[0], ColorG: bytes[1], ColorB: bytes[2], ColorA: bytes[3],
			})
		}
	}
	t.entries++
}

// fixedPoint returns four bytes, with 20 bits after the point and 2,048 added.
func fixedPoint(number float64) [4]float32 {
	bits := uint32(max(0, min((number+2048)*(1<<20)+0.5, math.MaxUint32)))
	return [4]float32{float32(bits >> 24), float32(bits >> 16 & 255), float32(bits >> 8 & 255), float32(bits & 255)}
}
