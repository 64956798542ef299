package wow_test

import (
	"errors"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow"
	"github.com/overland-engine/overland/internal/testing/wowtest"
)

const hutPath = `World\wmo\Hut.wmo`

func withHut(files wowtest.Files) wowtest.Files {
	return wowtest.Hut([3]float32{}, [3]float32{1, 2, 3}, "red.blp").AddTo(files, hutPath)
}

func TestAPlacementTurnsAndMovesItsModel(t *testing.T) {
	hut := wowtest.Placement{Path: hutPath, ID: 77, Position: [3]float32{16000, 50, 18000}, Angles: [3]float32{10, 30, -20}}
	world, notes := open(t, withHut(mapOf(0, wowtest.Tile{At: home, Placements: []wowtest.Placement{hut}})))
	p := allPlacements(t, world)[77]
	model := must(world.LiveModels.Model(t.Context(), p.ref.Path))(t)
	// Where the format's own formula, in its Z-up space, puts the vertex (1, 2, 3).
	want := mgl64.Vec3{16003.1940, 51.9290, 17999.7212}
	if got := p.Position.Add(p.Rotation().Mul3x1(model.Bounds().Max)); got.Sub(want).Len() > 1e-3 {
		t.Errorf("the far corner is at %v, want %v", got, want)
	}
	if p.ref.Bounds != model.Bounds() || world.PlacementTop != p.box().Max[1] || notes != nil || [4]uint8(model.Textures[0].Mips[0]) != red {
		t.Errorf("the bounds are %v, the top %v and the notes %q", p.ref.Bounds, world.PlacementTop, notes)
	}
}

func TestAPlacementOfSeveralTilesIsOneAndAReusedNumberIsNot(t *testing.T) {
	shared := wowtest.Placement{Path: hutPath, ID: 5, Position: [3]float32{17066, 0, 16800}}
	respelled, elsewhere := shared, shared
	respelled.Path, elsewhere.Position[0] = "WORLD/WMO/HUT.WMO", 17400
	world, _ := open(t, withHut(mapOf(0,
		wowtest.Tile{At: home, Placements: []wowtest.Placement{shared}},
		wowtest.Tile{At: east, Placements: []wowtest.Placement{elsewhere, respelled}},
		wowtest.Tile{At: south, Placements: []wowtest.Placement{elsewhere}})))
	all := allPlacements(t, world)
	if len(all) != 2 || all[5].Position[0] != 17066 || world.PlacementCount != 2 || world.ModelCount != 1 {
		t.Errorf("got %v, counted as %d of %d models", all, world.PlacementCount, world.ModelCount)
	}
}

func TestAMissingWMOIsAPlaceholderOfEachRecordedBox(t *testing.T) {
	listed := []wowtest.Placement{
		{Path: "gone.wmo", ID: 0, Position: [3]float32{16600, 5, 16600}, Angles: [3]float32{0, 45, 0}, Min: [3]float32{16590, 0, 16595}, Max: [3]float32{16620, 30, 16605}},
		{Path: "gone.wmo", ID: 1, Position: [3]float32{16700, 5, 16600}, Min: [3]float32{16699, 1, 16580}, Max: [3]float32{16704, 31, 16610}},
	}
	world, _ := open(t, mapOf(0, wowtest.Tile{At: home, Placements: listed}))
	all := allPlacements(t, world)
	for id, want := range listed {
		p := all[uint64(id)]
		for axis := range 3 {
			if p.box().Min[axis] != float64(want.Min[axis]) || p.box().Max[axis] != float64(want.Max[axis]) {
				t.Fatalf("placement %d fills %v", id, p.box())
			}
		}
		if _, err := world.LiveModels.Model(t.Context(), p.ref.Path); !errors.Is(err, assets.ErrAbsent) || errors.Unwrap(err) != nil {
			t.Errorf("its model gave %v, which would be reported again", err)
		}
	}
	if all[0].ref.Path == all[1].ref.Path || world.ModelCount != 1 {
		t.Errorf("they share the path %q, and so one box; or there are %d models", all[0].ref.Path, world.ModelCount)
	}
}

func TestOnlyAVastWMOStreamsFromAcrossTheMap(t *testing.T) {
	tile := wowtest.Tile{At: home}
	for id, side := range []float32{5, 200, 5000} {
		tile.Placements = append(tile.Placements, wowtest.Placement{Path: "gone.wmo", ID: id, Max: [3]float32{side, 1, side}})
	}
	world, _ := open(t, mapOf(0, tile))
	if all := allPlacements(t, world); all[0].zoom != 7 || all[1].zoom != 5 || all[2].zoom != 3 {
		t.Errorf("their cells have the zooms %d, %d and %d", all[0].zoom, all[1].zoom, all[2].zoom)
	}
}

func TestAMapMayBeOneWMO(t *testing.T) {
	world, _ := open(t, withHut(wowtest.Files{wowtest.MapFile(mapName, ".wdt"): wowtest.GlobalWDT(wowtest.Placement{Path: hutPath, ID: -1})}))
	p := allPlacements(t, world)[math.MaxUint32]
	if want := (mgl64.Vec3{32 * wowtest.TileSize, 0, 32 * wowtest.TileSize}); p == nil || p.Position != want {
		t.Fatalf("got %+v", p)
	}
	if _, found, err := world.HeightAt(t.Context(), world.StartX, world.StartZ); found || err != nil || !world.Extent().Contains(p.Position[0], p.Position[2]) {
		t.Errorf("the file has ground: %v, %v; or %v leaves the WMO out", found, err, world.Extent())
	}
}

func TestLiquidsAreSurfacesThatStopNothing(t *testing.T) {
	sea := plain(home, "red.blp")
	sea.Chunk = everywhere(wowtest.Chunk{Layers: []wowtest.Layer{{}}, Liquids: []wowtest.Liquid{{Type: 2, Format: 2, Level: 4, Cells: image.Rect(0, 0, 8, 8)}}})
	river := wowtest.Tile{At: east, Chunk: func(column, row int) (chunk wowtest.Chunk) {
		switch image.Pt(column, row) {
		case image.Pt(2, 1):
			chunk.Liquids = []wowtest.Liquid{{Type: 1, Level: 8, Cells: image.Rect(3, 4, 4, 5), Heights: []float32{8, 9, 10, 11}}}
		case image.Pt(5, 5):
			chunk.Flags, chunk.OldLiquid = 0x4, wowtest.OldLiquid(20, func(column, row int) bool { return column < 2 || row == 7 })
		}
		return chunk
	}}
	world, _ := open(t, mapOf(0, sea, river, plain(south, "red.blp")))
	all := allPlacements(t, world)
	if len(all) != 2 || world.PlacementCount != 0 || world.HasWater {
		t.Fatalf("got %v, counted as %d", all, world.PlacementCount)
	}
	for at, want := range map[image.Point]struct {
		triangles         int
		corner, farCorner [3]float64
	}{home: {2, [3]float64{0, 4, 0}, [3]float64{128, 4, 128}}, east: {6, [3]float64{19, 8, 12}, [3]float64{48, 20, 48}}} {
		p := all[wow.FirstLiquidID+uint64(64*at.Y+at.X)]
		level := must(world.LiveModels.Model(t.Context(), p.ref.Path))(t).Levels[0]
		if level.Triangles() != want.triangles || slices.ContainsFunc(level.Parts, func(p assets.Part) bool { return p.Material.Role != assets.Decoration }) {
			t.Errorf("tile %v has %d triangles, or some that are solid", at, level.Triangles())
		}
		for got, cells := range map[mgl64.Vec3][3]float64{p.box().Min: want.corner, p.box().Max: want.farCorner} {
			if x, z := metres(at, cells[0], cells[2]); got.Sub(mgl64.Vec3{x, cells[1], z}).Len() > 1e-3 {
				t.Errorf("tile %v: a corner is at %v, want cells %v", at, got, cells)
			}
		}
	}
	if near, far := colourAt(t, world, 6, home, 9, 9), colourAt(t, world, 3, home, 9, 9); near != red || far[2] < far[0] {
		t.Errorf("the sea bed is %v from near and %v from afar", near, far)
	}
}
