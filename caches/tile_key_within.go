package caches

// Within returns where the tile lies in an ancestor, or in itself: its west and north edges and its
// side, each as a share of the ancestor's side.
func (k TileKey) Within(ancestor TileKey) (west, north, side float64) {
	zoom, x, y := k.Unpack()
	across := 1 << max(0, zoom-ancestor.Zoom())
	side = 1 / float64(across)
	return float64(x&(across-1)) * side, float64(y&(across-1)) * side, side
}
