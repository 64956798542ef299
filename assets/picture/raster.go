package picture

import "github.com/overland-engine/overland/assets/mapframe"

// Raster is a grid of colours, with row 0 to the north.
type Raster interface {
	// Size returns the number of columns and rows.
	Size() (width, height int)
	// Frame returns where the raster is on a map, or nil if it has no coordinates.
	Frame() *mapframe.Frame
	// ReadRow fills pixels from one row, starting at a column; all of them lie within the raster.
	// They are sRGB with straight alpha, 4 bytes each. It is called from many goroutines at once, and
	// each pass over the raster moves through it by bands of rows.
	ReadRow(pixels []uint8, column, row int) error
	Close() error
}
