package assets

const (
	// ImageSide is the number of pixels along an [ImageTile]: the tile's own, and a gutter of one on
	// each side, so that filtering is continuous from tile to tile.
	ImageSide = TileCells + 2
	// ImageTileBytes is the memory that an [ImageTile] takes.
	ImageTileBytes = 4 * ImageSide * ImageSide
)

// ImageTile is the colour of one quadtree node. Columns and rows run from -1 to 256; the outermost
// are the gutter, and repeat the neighbouring tiles' pixels.
type ImageTile struct {
	// Pixels are sRGB with straight alpha, 4 bytes each, row by row from the north, starting at
	// column -1 of row -1. Where they are transparent, terrain shows its own colours, and a flat
	// world the renderer's backdrop.
	Pixels [ImageTileBytes]uint8
}

// Pixel returns the red, green, blue and alpha of one pixel, to be read or changed.
func (t *ImageTile) Pixel(column, row int) *[4]uint8 {
	return (*[4]uint8)(t.Pixels[4*((row+1)*ImageSide+column+1):])
}

// ExtendEdges fills the gutter from the tile's own edges, for a source that cannot see its neighbours.
func (t *ImageTile) ExtendEdges() {
	for i := range TileCells {
		*t.Pixel(-1, i), *t.Pixel(TileCells, i) = *t.Pixel(0, i), *t.Pixel(TileCells-1, i)
	}
	for i := -1; i <= TileCells; i++ {
		*t.Pixel(i, -1), *t.Pixel(i, TileCells) = *t.Pixel(i, 0), *t.Pixel(i, TileCells-1)
	}
}
