package assets

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/overland-engine/overland/caches"
)

// World is everything that the engine streams. Any source may be nil: imagery alone is a flat map,
// and terrain alone is coloured by height and slope.
//
// Sources are called from many goroutines at once and should return soon after their context ends.
// They run their computing inside [Compute]. What they return belongs to the caller, except that
// models may share the pixels of their textures, which nothing changes.
type World struct {
	Info
	Terrain    HeightSource
	Imagery    ImageSource
	Placements PlacementSource
	// Models supplies the baked form of each model.
	Models ModelSource
	// LiveModels reads a model's source file when its baked form is absent or broken.
	LiveModels ModelSource
	// IsInput, if set, reports whether the world is read from the existing file at path. A program
	// calls it before it overwrites a file.
	IsInput func(path string) bool
	// ReadErrors describes the source files that could not be read when the world was opened, such as
	// a model that a placeholder replaces. bake.Write refuses such a world by default.
	ReadErrors []error
	// OnClose, if set, releases what the sources hold.
	OnClose func() error
}

// Flat reports whether the world is imagery alone: a 2D map.
func (w *World) Flat() bool { return w.Terrain == nil && w.Imagery != nil }

// Close releases the world's sources. The engine never calls it: whoever opened the world does.
func (w *World) Close() error {
	if w.OnClose == nil {
		return nil
	}
	return w.OnClose()
}

// HeightSource supplies elevation. Where a tile is absent, its nearest ancestor stands in for it,
// so the root tile should exist.
type HeightSource interface {
	Heights(ctx context.Context, key caches.TileKey) (*HeightTile, error)
}

// ImageSource supplies the colour of the ground. Where a tile is absent, its nearest ancestor
// stands in for it.
type ImageSource interface {
	Image(ctx context.Context, key caches.TileKey) (*ImageTile, error)
}

// PlacementSource supplies placements by cell. A cell with none is absent.
type PlacementSource interface {
	Cell(ctx context.Context, key caches.TileKey) (*Cell, error)
}

// ModelSource supplies models. The path is spelled as a [ModelRef] gave it.
type ModelSource interface {
	Model(ctx context.Context, path string) (*Model, error)
}

// GeometrySource is a [ModelSource] that can read a model without its textures. The engine uses it for
// models that no camera requires.
type GeometrySource interface {
	// Geometry is Model, except that each texture may be replaced by any valid one, such as a single pixel.
	Geometry(ctx context.Context, path string) (*Model, error)
}

// Info describes a world without loading any of it.
type Info struct {
	Name string
	// Attribution is plain text that credits the data.
	Attribution string
	// OriginX and OriginZ are the north-west corner of the quadtree's root, and Size is its side.
	OriginX, OriginZ, Size float64
	// Data is the part of the root that has ground. The zero value means all of it.
	Data Rect
	// Geo says where on Earth the world is, if that is known.
	Geo Georeference
	// MinHeight and MaxHeight bound the terrain.
	MinHeight, MaxHeight float64
	// TerrainZoom and ImageryZoom are the deepest levels at which those sources have tiles.
	TerrainZoom, ImageryZoom int
	// PixelArt magnifies a flat world's imagery with no filtering, and keeps a game at full resolution.
	PixelArt bool
	// CellZooms has bit z set if any placement is in a cell of zoom z.
	CellZooms uint32
	// PlacementTop is the height of the highest point of any placement.
	PlacementTop float64
	// PlacementCount and ModelCount count all placements and their distinct models.
	PlacementCount, ModelCount int
	// HasWater says that ground below WaterLevel is under water.
	HasWater   bool
	WaterLevel float64
	// StartX, StartZ and StartYaw are where a player begins and which way they face.
	StartX, StartZ, StartYaw float64
}

// Extent returns the rectangle that has ground.
func (i *Info) Extent() Rect {
	if i.Data == (Rect{}) {
		return i.TileRect(caches.RootKey)
	}
	return i.Data
}

// TileSize returns the side in metres of a tile at zoom.
func (i *Info) TileSize(zoom int) float64 {
	return i.Size / float64(uint64(1)<<uint(zoom))
}

// TileRect returns the square that a tile covers.
func (i *Info) TileRect(key caches.TileKey) Rect {
	zoom, x, y := key.Unpack()
	size := i.TileSize(zoom)
	return Rect{
		MinX: i.OriginX + float64(x)*size, MaxX: i.OriginX + float64(x+1)*size,
		MinZ: i.OriginZ + float64(y)*size, MaxZ: i.OriginZ + float64(y+1)*size,
	}
}

// TileAt returns the tile at zoom that holds the point, or the nearest one if it lies outside.
func (i *Info) TileAt(zoom int, x, z float64) caches.TileKey {
	size, last := i.TileSize(zoom), float64(uint64(1)<<uint(zoom)-1)
	index := func(metres float64) int {
		if !(metres > 0) { // NaN too
			return 0
		}
		return int(min(metres/size, last))
	}
	return caches.PackTileKey(zoom, index(x-i.OriginX), index(z-i.OriginZ))
}

// Validate reports the first value that no world can have.
func (i *Info) Validate() error {
	data := i.Extent()
	if !finite(i.OriginX, i.OriginZ, i.Size, data.MinX, data.MinZ, data.MaxX, data.MaxZ, i.MinHeight,
		i.MaxHeight, i.PlacementTop, i.WaterLevel, i.StartX, i.StartZ, i.StartYaw,
		i.Geo.Easting, i.Geo.Northing, i.Geo.ScaleX, i.Geo.ScaleZ) {
		return errors.New("the world's description holds a number that is not finite")
	}
	switch {
	case i.Size <= 0:
		return fmt.Errorf("the world's size is %g m; the value must be positive", i.Size)
	case data.Width() <= 0 || data.Depth() <= 0 || !data.Overlaps(i.TileRect(caches.RootKey)):
		return errors.New("the world's data covers no part of the root tile")
	case i.MinHeight > i.MaxHeight:
		return fmt.Errorf("the world's lowest height, %g m, is above the highest, %g m", i.MinHeight, i.MaxHeight)
	case uint(i.TerrainZoom) > caches.MaxZoom || uint(i.ImageryZoom) > caches.MaxZoom || i.CellZooms>>(caches.MaxZoom+1) != 0:
		return fmt.Errorf("the world's zoom levels must be from 0 to %d", caches.MaxZoom)
	}
	return nil
}

func finite(values ...float64) bool {
	for _, v := range values {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return false
		}
	}
	return true
}
