package packread

import (
	"context"

	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/caches"
)

// Encoded returns a tile as it is stored, with its checksum passed, for another pack to hold. The
// caller must not change it.
func (l layer) Encoded(ctx context.Context, tile caches.TileKey) ([]byte, error) {
	key := packformat.TileKey(tile)
	return readEntry(ctx, l, key, func(file packformat.File) ([]byte, error) {
		data, err := l.reader.tile(ctx, file, key)
		return data, l.reader.fault(file, err)
	})
}
