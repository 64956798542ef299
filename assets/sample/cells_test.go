package sample_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// fusesMultiplyAndAdd reports whether this build rounds x*y+z once, which moves a few groves across
// the edges of the woods.
//
//go:noinline
func fusesMultiplyAndAdd(x, y, z float64) bool { return x*y+z != float64(x*y)+z }

func TestInfoDescribesEveryPlacement(t *testing.T) {
	w, all := world(), census(t)
	ids, paths := make(map[uint64]bool, len(all)), map[string]bool{}
	var zooms uint32
	var top float64
	for _, p := range all {
		bounds := p.Bound(p.ref.Bounds)
		if want := w.CellFor(bounds); p.cell != want {
			t.Fatalf("%s %d is in cell %v, not %v", p.ref.Path, p.ID, p.cell, want)
		}
		if ids[p.ID] {
			t.Fatalf("ID %d is used twice", p.ID)
		}
		ids[p.ID], paths[p.ref.Path], zooms, top = true, true, zooms|1<<p.cell.Zoom(), max(top, bounds.Max[1])
	}
	allowed := 0
	if fusesMultiplyAndAdd(1.0/3, 3, -1) {
		allowed = w.PlacementCount / 1000
	}
	if off := len(all) - w.PlacementCount; max(off, -off) > allowed || len(all) < 100_000 {
		t.Errorf("there are %d placements; PlacementCount is %d", len(all), w.PlacementCount)
	}
	if len(paths) != w.ModelCount || len(paths) < 40 {
		t.Errorf("%d models are placed; ModelCount is %d", len(paths), w.ModelCount)
	}
	if zooms != w.CellZooms || top > w.PlacementTop {
		t.Errorf("cells use zooms %b and reach %.0f m; the world says %b and %.0f m", zooms, top, w.CellZooms, w.PlacementTop)
	}
}

// groundReader returns a function that reads the deepest terrain, keeping recent tiles.
func groundReader(t *testing.T) func(mgl64.Vec3) float64 {
	w, tiles := world(), map[caches.TileKey]*assets.HeightTile{}
	return func(p mgl64.Vec3) float64 {
		key := w.TileAt(w.TerrainZoom, p[0], p[2])
		if tiles[key] == nil {
			if len(tiles) > 32 {
				clear(tiles)
			}
			tiles[key] = heights(t, key)
		}
		return tiles[key].Interpolate(w.CellPosition(key, p[0], p[2]))
	}
}

// footing returns points of a model that must be on the ground: a bridge's ends, the middle of what
// grows or is heaped, and the corners and middle of a building.
func footing(ref assets.ModelRef) []mgl64.Vec3 {
	low, high := ref.Bounds.Min, ref.Bounds.Max
	switch name := strings.TrimPrefix(ref.Path, "sample/"); {
	case strings.HasSuffix(name, "bridge"):
		return []mgl64.Vec3{{0, 0, low[2]}, {0, 0, high[2]}}
	case strings.Contains(name, "grove") || slices.Contains([]string{"beech", "elm", "birch", "maple", "fir", "poplar", "haystack"}, name):
		return []mgl64.Vec3{{}}
	}
	return []mgl64.Vec3{{}, {low[0], 0, low[2]}, {low[0], 0, high[2]}, {high[0], 0, low[2]}, {high[0], 0, high[2]}}
}

func TestPlacementsStandOnTheGround(t *testing.T) {
	ground := groundReader(t)
	for i, p := range census(t) {
		// Each deepest tile takes a millisecond, so only some are tried: all bridges, and all that
		// is in a tenth of the cells, with few of their groves.
		skipped := p.cell%10 != 0 || strings.Contains(p.ref.Path, "grove") && i%60 != 0
		if skipped && !strings.HasSuffix(p.ref.Path, "bridge") {
			continue
		}
		for _, local := range footing(p.ref) {
			at := p.Position.Add(p.Rotation().Mul3x1(local))
			if height := ground(at); math.Abs(height-at[1]) > 0.01 || height < world().WaterLevel {
				t.Errorf("%s at %.1f stands on ground at %.2f m", p.ref.Path, at, height)
			}
		}
	}
}

func TestStartIsOnOpenGroundInAVillageFacingMountains(t *testing.T) {
	w, ground := world(), groundReader(t)
	eye := mgl64.Vec3{w.StartX, 0, w.StartZ}
	eye[1] = ground(eye) + 1.7
	forward := (&assets.Transform{Yaw: w.StartYaw}).Forward()
	ahead := 0
	for _, p := range census(t) {
		bounds := p.Bound(p.ref.Bounds)
		distance := bounds.Distance(eye)
		if distance < 1 {
			t.Errorf("the start is %.1f m from %s", distance, p.ref.Path)
		}
		if distance < 150 && len(footing(p.ref)) > 2 && p.Position.Sub(eye).Normalize().Dot(forward) > 0.7 {
			ahead++
		}
	}
	var steepest float64
	for distance := 3000.0; distance < 12000; distance += 250 {
		steepest = max(steepest, (ground(eye.Add(forward.Mul(distance)))-eye[1])/distance)
	}
	if ahead < 10 || steepest < 0.12 {
		t.Errorf("%d buildings are ahead, and the mountains rise by %.2f", ahead, steepest)
	}
}
