package tiles

import (
	"context"
	"errors"
	"fmt"

	"github.com/overland-engine/overland/caches"
)

const (
	// MaxZoom is the deepest zoom that is read.
	MaxZoom = 26
	// MaxTileBytes is the largest that an encoded tile may be.
	MaxTileBytes = 16 << 20
)

// Store holds encoded tiles. Keys count rows from the north, whatever the store's own scheme. Its
// methods are called from many goroutines at once. One that is an [assets.Keeper] shares its layer's memory.
type Store interface {
	Metadata() Metadata
	// Tile returns a PNG, JPEG or WebP file, which the caller does not change, or one of the answers
	// of package assets. An error need not name the tile.
	Tile(ctx context.Context, key caches.TileKey) ([]byte, error)
	// TileName names a tile in a message. It must hold nothing secret.
	TileName(key caches.TileKey) string
	Close() error
}

// Catalogue is a [Store] that can list its tiles. Any other has to be searched by asking for them.
type Catalogue interface {
	Store
	// List returns the tiles of one zoom, or the first limit of them, in an order that never changes.
	List(ctx context.Context, zoom, limit int) ([]caches.TileKey, error)
}

// Forgetter is a [Store] that keeps copies, and so must be told of a tile that could not be decoded.
type Forgetter interface {
	Forget(ctx context.Context, key caches.TileKey)
}

// Scheme says which way a store numbers its rows.
type Scheme string

// The schemes, as a manifest spells them. The empty one is not stated, and usually means XYZ.
const (
	XYZ Scheme = "xyz"
	TMS Scheme = "tms"
)

// Row turns a row from the north into the scheme's, or back.
func (s Scheme) Row(zoom, row int) int {
	if s == TMS {
		return 1<<zoom - 1 - row
	}
	return row
}

// Key returns the key of a tile that a store has listed, or an error if the grid has no such tile.
func (s Scheme) Key(zoom, column, row int) (caches.TileKey, error) {
	if column < 0 || row < 0 || max(column, row) >= 1<<zoom {
		return 0, WrongGrid(fmt.Sprintf("one with a tile %d/%d/%d", zoom, column, row))
	}
	return caches.PackTileKey(zoom, column, s.Row(zoom, row)), nil
}

// Refusals that several stores share.
var (
	ErrVector   = errors.New("the source has vector tiles, which cannot be drawn; render them to PNG, JPEG or WebP tiles first")
	ErrTooLarge = fmt.Errorf("the tile is larger than the limit of %d MiB", MaxTileBytes>>20)
)

// WrongGrid refuses a tile grid by name.
func WrongGrid(name string) error {
	return fmt.Errorf("the tile grid is %s, not Web Mercator; tile the data again with gdal2tiles.py --profile=mercator", name)
}
