package wow

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/cachelimit"
	"github.com/overland-engine/overland/assets/internal/parallel"
	"github.com/overland-engine/overland/assets/wow/internal/adt"
	"github.com/overland-engine/overland/internal/fileerror"
)

const (
	// A map of up to measuredTiles is read whole for its range of heights. That of a larger one is
	// what the sketches saw, with unseenRelief metres more each way.
	measuredTiles = 16
	unseenRelief  = 256

	// globalMargin is the room around the WMO of a map that is nothing else, in metres.
	globalMargin = 32
)

func (o *opening) describe(ctx context.Context, name string) (*Map, error) {
	world := &assets.World{
		LiveModels: models{o.land, o.limit.NewKeeper(cachelimit.LiveModels)},
		Name:       name, Size: edge(adt.MapTiles), PlacementCount: len(o.roster.listed), ModelCount: len(o.roster.paths()),
	}
	placed := arrange(o.land, &world.Info, o.roster.listed, o.bounds)
	if o.table.Global != nil {
		describeGlobal(&world.Info, placed.boxes[0])
	} else {
		if err := o.describeGround(ctx, &world.Info); err != nil {
			return nil, err
		}
		world.Imagery = imagery{o.land, o.limit.NewKeeper(cachelimit.Imagery)}
	}
	world.Terrain = terrain{o.land, o.limit.NewKeeper(cachelimit.Terrain), span{float32(world.MinHeight), float32(world.MaxHeight)}}
	placed.Keeper = o.limit.NewKeeper(cachelimit.Placements)
	world.Placements = placed
	for _, key := range placed.keys() {
		world.CellZooms |= 1 << key.Zoom()
	}
	world.PlacementTop = world.MaxHeight
	for _, box := range placed.boxes {
		world.PlacementTop = max(world.PlacementTop, box.Max[1])
	}
	return &Map{World: world, Buildings: placed.boxes}, fileerror.Name(o.stem+".wdt", world.Validate())
}

func describeGlobal(info *assets.Info, box assets.Box) {
	info.Data = assets.Rect{MinX: box.Min[0], MinZ: box.Min[2], MaxX: box.Max[0], MaxZ: box.Max[2]}.Padded(globalMargin)
	info.MinHeight, info.MaxHeight = box.Min[1], box.Max[1]
	info.StartX, info.StartZ = box.Centre()[0], info.Data.MaxZ
}

func (o *opening) describeGround(ctx context.Context, info *assets.Info) error {
	var tiles image.Rectangle
	for _, at := range o.present {
		tiles = tiles.Union(square(at, 1))
	}
	info.Data = assets.Rect{MinX: edge(tiles.Min.X), MinZ: edge(tiles.Min.Y), MaxX: edge(tiles.Max.X), MaxZ: edge(tiles.Max.Y)}
	info.TerrainZoom, info.ImageryZoom = tileZoom, imageryZoom

	fromMiddle := func(at image.Point) float64 {
		twice := at.Mul(2).Add(image.Pt(1, 1)).Sub(tiles.Min.Add(tiles.Max))
		return math.Hypot(float64(twice.X), float64(twice.Y))
	}
	start := slices.MinFunc(o.present, func(a, b image.Point) int { return cmp.Compare(fromMiddle(a), fromMiddle(b)) })
	info.StartX, info.StartZ = edge(start.X)+adt.TileSize/2, edge(start.Y)+adt.TileSize/2

	heights, err := o.heightSpan(ctx)
	info.MinHeight, info.MaxHeight = float64(heights.Low), float64(heights.High)
	return err
}

func (o *opening) heightSpan(ctx context.Context) (span, error) {
	spans := make([]span, len(o.present))
	err := parallel.Each(ctx, len(spans), func(ctx context.Context, i int) error {
		seen := o.sketches[o.present[i]].seen
		spans[i] = span{seen.Low - unseenRelief, seen.High + unseenRelief}
		if len(spans) > measuredTiles {
			return nil
		}
		// A tile that turns out to be broken is reported when it is streamed.
		if s, err := o.getSummary(ctx, o.present[i]); err == nil {
			spans[i] = s.Span
		}
		return nil
	})
	all := emptySpan()
	for _, s := range spans {
		all = all.including(s.Low, s.High)
	}
	return all, err
}
