package terrain

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// Ground returns the grid's height and normal at a point of the chunk, or false if it has no ground there.
func (c *Chunk) Ground(info *assets.Info, x, z float64) (height float64, normal mgl64.Vec3, ok bool) {
	rect := info.TileRect(c.Key)
	perMetre := float64(c.Grid.Cells) / rect.Width()
	height, perColumn, perRow := c.Grid.Surface((x-rect.MinX)*perMetre, (z-rect.MinZ)*perMetre)
	if math.IsNaN(height) {
		return 0, normal, false
	}
	if math.IsNaN(perColumn + perRow) { // on the very edge of the ground
		return height, mgl64.Vec3{0, 1, 0}, true
	}
	return height, mgl64.Vec3{-perColumn * perMetre, 1, -perRow * perMetre}.Normalize(), true
}

// Cast returns the distance at which a ray first meets the grid over key, which is the chunk's own
// or a descendant. It returns infinity if that is not within limit.
func (c *Chunk) Cast(info *assets.Info, key caches.TileKey, ray *assets.Ray, limit float64) float64 {
	low, high, ok := c.Range(key)
	rect := info.TileRect(key)
	if box := rect.Intersect(info.Extent()).Between(low, high); !ok || !ray.MeetsBox(&box, limit) {
		return math.Inf(1)
	}
	if w := windowOf(key, c.Key, c.Grid.Cells); w.cells <= 1 || key.Zoom() == caches.MaxZoom {
		distance := c.castCell(info.TileRect(c.Key), int(w.column), int(w.row), ray)
		if at := ray.At(distance); distance <= limit && rect.Intersect(info.Extent()).Padded(1e-6).Contains(at[0], at[2]) {
			return distance
		}
		return math.Inf(1)
	}
	children := key.Children()
	for _, quarter := range NearToFar(rect, ray.Origin) {
		if distance := c.Cast(info, children[quarter], ray, limit); distance <= limit {
			return distance
		}
	}
	return math.Inf(1)
}

func (c *Chunk) castCell(chunk assets.Rect, column, row int, ray *assets.Ray) float64 {
	size := chunk.Width() / float64(c.Grid.Cells)
	corner := func(i, j int) mgl64.Vec3 {
		i, j = column+i, row+j
		return mgl64.Vec3{chunk.MinX + float64(i)*size, float64(c.Grid.At(i, j)), chunk.MinZ + float64(j)*size}
	}
	rising := (column + row) & 1
	north, south := corner(rising, 0), corner(1-rising, 1)
	return min(ray.MeetTriangle(north, south, corner(1-rising, 0)), ray.MeetTriangle(north, south, corner(rising, 1)))
}

// NearToFar orders the quarters of a tile, numbered as its key's children are, so that none comes
// after one that it can hide from the eye.
func NearToFar(tile assets.Rect, eye mgl64.Vec3) [4]int {
	nearest := 0
	if 2*eye[0] > tile.MinX+tile.MaxX {
		nearest |= 1
	}
	if 2*eye[2] > tile.MinZ+tile.MaxZ {
		nearest |= 2
	}
	return [4]int{nearest, nearest ^ 1, nearest ^ 2, nearest ^ 3}
}
