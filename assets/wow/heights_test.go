package wow_test

import (
	"errors"
	"image"
	"math"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/wowtest"
)

func roughTiles(tiles ...image.Point) (all []wowtest.Tile) {
	for _, at := range tiles {
		all = append(all, wowtest.Tile{At: at, Height: rough})
	}
	return all
}

func TestHeightsAreTheFourTrianglesOfEachCell(t *testing.T) {
	world, _ := open(t, mapOf(0, roughTiles(home)...))
	at := func(x, y float64) float64 { return float64(rough(31*128+x, 31*128+y)) }
	for place, want := range map[[2]float64]float64{
		{0, 0}: at(0, 0), {128, 128}: at(128, 128), {128, 37}: at(128, 37), {9, 70}: at(9, 70), {9.5, 70.5}: at(9.5, 70.5),
		{9.5, 70.25}:  at(9, 70)/4 + at(10, 70)/4 + at(9.5, 70.5)/2,
		{10.1, 70.7}:  at(10, 70)*0.2 + at(10, 71)*0.6 + at(10.5, 70.5)*0.2,
		{10.9, 71.25}: at(11, 71)*0.65 + at(11, 72)*0.15 + at(10.5, 71.5)*0.2,
	} {
		if got := heightAt(t, world, home, place[0]*(1-1e-12)+1e-10, place[1]*(1-1e-12)+1e-10); !(math.Abs(got-want) < 1e-4) {
			t.Errorf("at cell %v: got %v, want %v", place, got, want)
		}
	}
	if data := world.Extent(); math.Abs(data.Width()-wowtest.TileSize) > 1e-9 || !data.Contains(world.StartX, world.StartZ) {
		t.Errorf("the data is %v and the start %v,%v", data, world.StartX, world.StartZ)
	}
}

func TestHolesAndAbsentTilesHaveNoGround(t *testing.T) {
	tiles := roughTiles(home, east, south)
	tiles[0].Chunk = func(column, row int) wowtest.Chunk {
		if column == 15 && row == 2 {
			return wowtest.Chunk{Holes: 1<<7 | 1<<6} // cells 4 to 7 of rows 2 and 3
		}
		return wowtest.Chunk{}
	}
	files := mapOf(0, tiles...)
	files[wowtest.MapFile(mapName, ".wdt")] = wowtest.WDT(0, home, east, south, image.Pt(32, 32), image.Pt(5, 5))
	world, _ := open(t, files)
	for place, ground := range map[[2]float64]bool{
		{124.01, 18.01}: false, {127.99, 19.99}: false, {126, 19}: false, {123.99, 19}: true, {125, 17.99}: true, {125, 20.01}: true, {128.01, 19}: true,
		{128.01, 128.01}: false, {128.3, 128.1}: false, {200, 200}: false, {127.99, 200}: true, {200, 127.99}: true,
	} {
		if got := heightAt(t, world, home, place[0], place[1]); math.IsNaN(got) == ground {
			t.Errorf("at cell %v the height is %v", place, got)
		}
	}
	if _, err := world.Terrain.Heights(t.Context(), caches.PackTileKey(6, 5, 5)); !errors.Is(err, assets.ErrAbsent) {
		t.Errorf("an absent tile gave %v", err)
	}
}

func TestNeighboursAgreeOnEdgesAndApronsAtEveryLevel(t *testing.T) {
	tiles := roughTiles(home, east, south)
	tiles[1].Height = func(x, y float64) float32 { return rough(x, y) + 1 }
	for zoom := 1; zoom <= 6; zoom++ {
		world, _ := open(t, mapOf(0, tiles...))
		read := func(at image.Point) *assets.HeightTile {
			return must(world.Terrain.Heights(t.Context(), keyAt(world, zoom, at, 1, 1)))(t)
		}
		own, right, below := read(home), read(east), read(south)
		for i := 256 - 4<<zoom; i <= 256; i++ {
			for across := -1; across <= 1; across++ {
				if own.At(256+across, i) != right.At(across, i) && i < 256 || own.At(i, 256+across) != below.At(i, across) && i < 256 {
					t.Fatalf("zoom %d: the tiles disagree %d from their edge, at %d", zoom, across, i)
				}
			}
		}
	}
}

func TestCoarseLevelsStayWithinTheirSlackAndTheWorldsRange(t *testing.T) {
	for _, staleWDL := range []bool{false, true} {
		files := mapOf(0, roughTiles(home)...)
		if staleWDL {
			files[wowtest.MapFile(mapName, ".wdl")] = wowtest.WDL(func(_, _ float64) float32 { return 900 }, home)
		}
		world, _ := open(t, files)
		exact := must(world.Terrain.Heights(t.Context(), keyAt(world, 6, home, 1, 1)))(t)
		for zoom := range 6 {
			key := keyAt(world, zoom, home, 1, 1)
			coarse, worst := must(world.Terrain.Heights(t.Context(), key))(t), 0.0
			for i := range 256 * 256 {
				x, z := metres(home, float64(i%256)/2+1e-7, float64(i/256)/2+1e-7)
				height := coarse.Interpolate(world.CellPosition(key, x, z))
				if !(height > world.MinHeight-1e-3 && height < world.MaxHeight+1e-3) {
					t.Fatalf("zoom %d has the height %v, outside %v to %v", zoom, height, world.MinHeight, world.MaxHeight)
				}
				worst = max(worst, math.Abs(height-float64(exact.At(i%256, i/256))))
			}
			if slack := float64(coarse.Slack); worst > slack+1e-3 || zoom > 2 && slack > 2*worst {
				t.Errorf("zoom %d strays by %v and has the slack %v", zoom, worst, slack)
			}
		}
	}
}

func TestTheFloorComesFromTheWDLWhereItHasTheTile(t *testing.T) {
	slope := func(x, _ float64) float32 { return float32(x - 31*128) }
	files := mapOf(0, wowtest.Tile{At: home, Height: slope}, wowtest.Tile{At: east, Height: slope})
	files[wowtest.MapFile(mapName, ".wdl")] = wowtest.WDL(func(_, _ float64) float32 { return 7 }, home)
	world, _ := open(t, files)
	for zoom, want := range []float64{7, 7, 7, 64} {
		for at, want := range map[image.Point]float64{home: want, east: 192} {
			key := keyAt(world, zoom, at, 64, 64)
			x, z := metres(at, 64, 64)
			if got := must(world.Terrain.Heights(t.Context(), key))(t).Interpolate(world.CellPosition(key, x, z)); !(math.Abs(got-want) < 1e-3) {
				t.Errorf("zoom %d, tile %v: got %v, want %v", zoom, at, got, want)
			}
		}
	}
}
