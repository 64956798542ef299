package picture

import (
	"context"
	"errors"
	"os"

	"github.com/overland-engine/overland/assets/internal/pngrows"
	"github.com/overland-engine/overland/assets/mapframe"
	"github.com/overland-engine/overland/internal/fileerror"
)

// A PNG with more pixels than this is not decoded whole.
const mostWholePixels = 1 << 22

// streamed is a PNG that is decoded as it is read.
type streamed struct {
	*pngrows.Reader
	file *os.File
}

// openPNG leaves any other format, and a small or interlaced PNG, to be decoded whole.
func openPNG(ctx context.Context, path string) (Raster, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fileerror.Name(path, err)
	}
	rows, err := pngrows.NewReader(ctx, file)
	if err == nil {
		if width, height := rows.Size(); int64(width)*int64(height) > mostWholePixels {
			return streamed{rows, file}, nil
		}
	}
	_ = file.Close()
	if err == nil || errors.Is(err, pngrows.ErrNoRows) {
		return openDecoded(path)
	}
	return nil, fileerror.Name(path, err)
}

func (s streamed) Frame() *mapframe.Frame { return nil }

func (s streamed) ReadRow(pixels []uint8, column, row int) error {
	return fileerror.Name(s.file.Name(), s.Reader.ReadRow(pixels, column, row))
}

func (s streamed) Close() error {
	s.Stop()
	return s.file.Close()
}
