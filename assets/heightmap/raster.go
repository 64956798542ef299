package heightmap

import (
	"fmt"
	"strings"

	"github.com/overland-engine/overland/assets/mapframe"
	"github.com/overland-engine/overland/assets/web"
)

// Raster is a grid of stored heights, before any scale and offset.
type Raster interface {
	// Name returns what messages call the raster, such as its path.
	Name() string
	// Size returns the number of columns and rows.
	Size() (width, height int)
	Facts() Facts
	// ReadRow fills values from one row, starting at a column; all of them lie within the raster. NaN
	// means that there is no ground. It is called from many goroutines at once, and each pass over the
	// raster moves through it by bands of rows.
	ReadRow(values []float32, column, row int) error
	Close() error
}

// Facts are what a file says of its samples.
type Facts struct {
	// Low and High are the stored values that black and white stand for, such as 0 and 65535. They are
	// 0 and 1 for floats.
	Low, High float64
	// A height in metres is Offset + Scale × the stored value. Scale is 0 if the file does not say.
	Scale, Offset float64
	// Frame is nil for a file that has no coordinates.
	Frame *mapframe.Frame
	// LacksNoData is true if the file has neither a no-data value nor a mask, so that a NaN among its
	// samples causes a warning.
	LacksNoData bool
	// Notes say what had to be guessed.
	Notes []string
}

func (f *Facts) isInteger() bool { return f.High > 1 }

// Name returns what messages call a heightmap of one or more files.
func Name(files []string) string {
	if len(files) > 1 {
		return fmt.Sprintf("%s and %d more", web.LabelSource(files[0]), len(files)-1)
	}
	return web.LabelSource(strings.Join(files, ""))
}

// flipped is a raster with its rows in the opposite order.
type flipped struct{ Raster }

func (f flipped) ReadRow(values []float32, column, row int) error {
	_, height := f.Size()
	return f.Raster.ReadRow(values, column, height-1-row)
}
