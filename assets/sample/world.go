package sample

import (
	"context"
	"runtime"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample/internal/land"
	"github.com/overland-engine/overland/assets/sample/internal/models"
	"github.com/overland-engine/overland/assets/sample/internal/settle"
)

// These take a second or two to find, so they are written down. Tests check them against the whole
// world, and say what they should be when the generator changes.
const (
	placementCount       = 194287
	cellZooms            = 0b1_1111_0000
	placementTop         = 2950
	minHeight, maxHeight = -120, 3050
)

// World returns the sample world. It reads no files, and shares nothing with other worlds.
func World() *assets.World {
	s := &source{island: land.New(), catalogue: models.NewCatalogue()}
	s.country = settle.New(s.island, s.catalogue)
	s.spare = make(chan *land.Scratch, runtime.GOMAXPROCS(0))
	start, yaw := settle.Start()
	s.info = assets.Info{
		Name: "Sample island", Size: land.Size, MinHeight: minHeight, MaxHeight: maxHeight, HasWater: true,
		TerrainZoom: land.TerrainZoom, ImageryZoom: land.ImageryZoom,
		CellZooms: cellZooms, PlacementTop: placementTop, PlacementCount: placementCount, ModelCount: len(s.catalogue.Entries),
		StartX: start[0], StartZ: start[1], StartYaw: yaw,
	}
	return &assets.World{Info: s.info, Terrain: s, Imagery: s, Placements: s, Models: s}
}

// source generates every part of the world.
type source struct {
	info      assets.Info
	island    *land.Island
	catalogue *models.Catalogue
	country   *settle.Country
	// spare holds scratch memory that is not in use. A sync.Pool would keep more than are ever used at once.
	spare chan *land.Scratch
}

// generate runs work in its turn, with memory to work in. Work returns nil for what is absent.
func generate[T any](ctx context.Context, s *source, work func(*land.Scratch) *T) (*T, error) {
	return assets.Compute(ctx, func() (*T, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		scratch := new(land.Scratch)
		select {
		case scratch = <-s.spare:
		default:
		}
		defer func() {
			scratch.Reset()
			select {
			case s.spare <- scratch:
			default:
			}
		}()
		scratch.Yielder = func() { assets.Yield(ctx) }
		if made := work(scratch); made != nil {
			return made, nil
		}
		return nil, assets.ErrAbsent
	})
}

func (s *source) Model(ctx context.Context, path string) (*assets.Model, error) {
	return generate(ctx, s, func(scratch *land.Scratch) *assets.Model { return s.catalogue.Model(path, scratch.Yield) })
}
