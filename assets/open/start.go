package open

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/caches"
)

// start settles where a player begins: where the manifest says, or else where choose does.
func start(path string, keys *manifest.Start, info *assets.Info, choose func() error) error {
	switch {
	case keys != nil && keys.At != nil:
		info.StartX, info.StartZ, info.StartYaw = keys.At[0], keys.At[1], 0
		if !info.Extent().Contains(info.StartX, info.StartZ) {
			return fmt.Errorf("%s: start.at is outside the world; %s", path, describeExtent(info.Extent()))
		}
	case keys != nil && keys.LonLat != nil:
		x, z, ok := info.Geo.FromLonLat(keys.LonLat[0], keys.LonLat[1])
		if !ok {
			return fmt.Errorf("%s: start.lonlat cannot be placed, as the world is not in degrees or a projection that Overland knows; use start.at", path)
		}
		if !info.Extent().Contains(x, z) {
			return fmt.Errorf("%s: start.lonlat is at x %.0f, z %.0f, but %s; the longitude goes first", path, x, z, describeExtent(info.Extent()))
		}
		info.StartX, info.StartZ, info.StartYaw = x, z, 0
	default:
		if err := choose(); err != nil {
			return err
		}
	}
	if keys != nil && keys.Yaw != nil {
		info.StartYaw = *keys.Yaw
	}
	return nil
}

// chooseStart begins beside the placements, or on the most detailed part of a world of tiles, or on
// dry ground near the middle that has a view.
func (b *baker) chooseStart(ctx context.Context) error {
	switch info := &b.header.Info; {
	case info.PlacementCount > 0, b.manifest.Imagery != nil && isGrid(b.manifest.Imagery.Source):
	case b.live.laysOut && b.next.Imagery.Covered != assets.Rect{}:
		info.StartX, info.StartZ = middle(b.next.Imagery.Covered)
	case b.live.laysOut:
		info.StartX, info.StartZ = b.live.world.StartX, b.live.world.StartZ
	default:
		return startNearMiddle(ctx, info, b.world().Terrain)
	}
	return nil
}

func middle(r assets.Rect) (x, z float64) {
	return (r.MinX + r.MaxX) / 2, (r.MinZ + r.MaxZ) / 2
}

func startNearMiddle(ctx context.Context, info *assets.Info, terrain assets.HeightSource) error {
	middleX, middleZ := middle(info.Extent())
	info.StartX, info.StartZ = middleX, middleZ
	if terrain == nil {
		return nil
	}
	root, err := terrain.Heights(ctx, caches.RootKey)
	if err != nil {
		return err
	}
	land := scenery{root: root, spacing: info.Size / assets.TileCells, sea: math.Inf(-1)}
	if info.HasWater {
		land.sea = info.WaterLevel
	}
	column, row, found := land.nearestDry((middleX-info.OriginX)/land.spacing, (middleZ-info.OriginZ)/land.spacing)
	if found {
		quarter := func(metres float64) int { return int(metres / 4 / land.spacing) }
		view := land.best(column, row, quarter(info.Extent().Width()), quarter(info.Extent().Depth()))
		info.StartX, info.StartZ = info.OriginX+float64(view.column)*land.spacing, info.OriginZ+float64(view.row)*land.spacing
		info.StartYaw = view.yaw
	}
	return nil
}

// nearestDry falls back on ground that is under water.
func (s scenery) nearestDry(toColumn, toRow float64) (nearestColumn, nearestRow int, found bool) {
	least := math.Inf(1)
	for row := range assets.TileCells + 1 {
		for column := range assets.TileCells + 1 {
			height, cost := s.height(column, row), math.Hypot(float64(column)-toColumn, float64(row)-toRow)
			if height <= s.sea {
				cost += 2 * assets.TileCells
			}
			if cost < least && !math.IsNaN(height) {
				least, nearestColumn, nearestRow, found = cost, column, row, true
			}
		}
	}
	return nearestColumn, nearestRow, found
}

// startBeside stands back from the largest landmark of the busiest neighbourhood and faces it, on
// ground that no box covers and that is as near as can be to its level. It reports whether there is any.
func startBeside(ctx context.Context, info *assets.Info, world *assets.World, landmarks, boxes []assets.Box) (bool, error) {
	const rings, directions = 6, 12
	info.StartX, info.StartZ = middle(world.Extent())
	landmark, ok := findLandmark(landmarks, world.Extent())
	if !ok {
		return false, nil
	}
	centre := landmark.Centre()
	info.StartX, info.StartZ = centre[0], centre[2]
	for ring := range rings {
		distance := (3*landmark.Radius() + 2) * math.Pow(1.5, float64(ring))
		least := math.Inf(1)
		for direction := range directions {
			yaw := 360 * float64(direction) / directions
			sin, cos := math.Sincos(mgl64.DegToRad(yaw))
			x, z := math.Round(centre[0]+distance*sin), math.Round(centre[2]+distance*cos)
			if slices.ContainsFunc(boxes, func(box assets.Box) bool { return footprint(box).Padded(1).Contains(x, z) }) {
				continue
			}
			height, ok, err := world.HeightAt(ctx, x, z)
			if err != nil {
				return false, err
			}
			if gap := math.Abs(height - landmark.Min[1]); ok && gap < least {
				least, info.StartX, info.StartZ, info.StartYaw = gap, x, z, yaw
			}
		}
		if !math.IsInf(least, 1) {
			return true, nil
		}
	}
	return false, nil
}

// findLandmark weighs placements by the square of their size, so that a village outweighs a wood.
func findLandmark(boxes []assets.Box, data assets.Rect) (landmark assets.Box, found bool) {
	const side = 256 // metres
	type neighbourhood struct {
		weight  float64
		largest int
	}
	all, heaviest := map[[2]int64]neighbourhood{}, -1.0
	for i, box := range boxes {
		centre, radius := box.Centre(), box.Radius()
		if !data.Contains(centre[0], centre[2]) {
			continue
		}
		key := [2]int64{int64(math.Floor(centre[0] / side)), int64(math.Floor(centre[2] / side))}
		here, known := all[key]
		if !known || radius > boxes[here.largest].Radius() {
			here.largest = i
		}
		here.weight += radius * radius
		all[key] = here
		if here.weight > heaviest {
			heaviest, landmark, found = here.weight, boxes[here.largest], true
		}
	}
	return landmark, found
}

func footprint(box assets.Box) assets.Rect {
	return assets.Rect{MinX: box.Min[0], MinZ: box.Min[2], MaxX: box.Max[0], MaxZ: box.Max[2]}
}
