package packwrite

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/assets/internal/parallel"
	"github.com/overland-engine/overland/internal/fileerror"
)

// Verify reads every file of the directory's pack, and returns an error if one is missing or corrupt.
func (w *Writer) Verify(ctx context.Context) error {
	files, err := w.Files(ctx)
	if err != nil {
		return err
	}
	relativePaths := slices.Collect(maps.Keys(files))
	return parallel.Each(ctx, len(relativePaths), func(_ context.Context, index int) error {
		file, isContent := packformat.ParseContentPath(relativePaths[index])
		if !isContent {
			return nil
		}
		path := filepath.Join(w.dir, filepath.FromSlash(relativePaths[index]))
		data, err := os.ReadFile(path)
		if err == nil {
			err = file.Verify(data)
		}
		return fileerror.Name(path, err)
	})
}

// HasHeader reports whether header equals that of the directory's pack.
func (w *Writer) HasHeader(header *packformat.Header) bool {
	data, err := header.Encode()
	return err == nil && hasContent(w.path(packformat.File{}), data)
}
