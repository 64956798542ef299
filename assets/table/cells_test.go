package table_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/assets/table"
	"github.com/overland-engine/overland/caches"
)

var cube = assets.Box{Min: mgl64.Vec3{-1, 0, -1}, Max: mgl64.Vec3{1, 2, 1}}

func arrange(t *testing.T, world *assets.World, rows []string) (*table.Cells, map[caches.TileKey]*assets.Cell) {
	t.Helper()
	parsed := parse(t, "model,x,z,y,lift,scale,id\n"+strings.Join(rows, "\n"))
	var refs []assets.ModelRef
	for _, path := range parsed.Models {
		refs = append(refs, assets.ModelRef{Path: path, Bounds: cube})
	}
	cells, err := parsed.Arrange(t.Context(), world, refs)
	if err != nil {
		t.Fatal(err)
	}
	keys, _ := cells.Keys(t.Context())
	all := map[caches.TileKey]*assets.Cell{}
	for _, key := range keys {
		if all[key], err = cells.Cell(t.Context(), key); err != nil || all[key].Validate() != nil {
			t.Fatalf("cell %v: %v", key, err)
		}
	}
	return cells, all
}

func TestRowsStandOnTheGroundUnlessTheyHaveAHeight(t *testing.T) {
	world := packtest.Source{}.World()
	cells, all := arrange(t, world, []string{
		"a.glb,-245.5,1044.25,,,0.1,1", "a.glb,100,1400,,2.5,0.1,2", "a.glb,0,1100,-3,99,4,3",
		"a.glb,-249,1033,,,,4", "b.glb,9000,0,,,,5",
	})
	heights := map[uint64]float64{}
	for key, cell := range all {
		for _, p := range cell.Placements {
			heights[p.ID] = p.Position[1]
			if want := world.CellFor(p.Bound(cube)); key != want {
				t.Errorf("placement %d is in %v, want %v", p.ID, key, want)
			}
		}
	}
	if want := map[uint64]float64{1: (10.5 + 2*20.25) / 8, 2: (356+2*376)/8.0 + 2.5, 3: -3}; !reflect.DeepEqual(heights, want) {
		t.Errorf("got %v, want %v", heights, want)
	}
	var info assets.Info
	cells.Describe(&info)
	if info.PlacementCount != 3 || info.ModelCount != 1 || math.Abs(info.PlacementTop-141.2) > 1e-9 || info.CellZooms != 1|1<<5 {
		t.Errorf("got %+v", info)
	}
	if !slices.Equal(cells.Groundless, []int{5, 6}) {
		t.Errorf("the groundless rows are %v, want the one over a hole and the one outside", cells.Groundless)
	}
}

func TestTheOrderOfRowsMakesNoDifference(t *testing.T) {
	world := &assets.World{Size: 1024}
	row := rapid.Custom(func(t *rapid.T) string {
		return fmt.Sprintf("%s,%d,5", rapid.SampledFrom([]string{"a.glb", "A.glb", "b.glb"}).Draw(t, "model"), 300*rapid.IntRange(0, 3).Draw(t, "x"))
	})
	rapid.Check(t, func(r *rapid.T) {
		rows := rapid.SliceOf(row).Draw(r, "rows")
		_, want := arrange(t, world, rows)
		if _, got := arrange(t, world, rapid.Permutation(rows).Draw(r, "shuffled")); !reflect.DeepEqual(got, want) {
			r.Fatal("the cells differ")
		}
	})
}

func TestAFullCellSendsItsSmallestDeeper(t *testing.T) {
	const count = 2*table.MaxCellPlacements + 10
	rows := make([]string, count)
	for i := range rows {
		rows[i] = fmt.Sprintf("a.glb,100,100,,,%g", 1+float64(i*7919%count)/1e6)
	}
	_, all := arrange(t, &assets.World{Size: 1024}, rows)
	smallestAbove := math.Inf(1)
	for depth, want := range []int{table.MaxCellPlacements, table.MaxCellPlacements, 10} {
		cell := all[(&assets.Info{Size: 1024}).TileAt(3+depth, 100, 100)]
		var scales []float64
		for _, p := range cell.Placements {
			scales = append(scales, p.Scale)
		}
		if len(scales) != want || slices.Max(scales) >= smallestAbove {
			t.Errorf("%d down: %d placements up to scale %v, want %d below %v", depth, len(scales), slices.Max(scales), want, smallestAbove)
		}
		smallestAbove = slices.Min(scales)
	}
}
