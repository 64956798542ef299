package open_test

import (
	"fmt"
	"maps"
	"math"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/gdaltest"
	"github.com/overland-engine/overland/internal/testing/tiletest"
)

func TestRaisingATileRaisesThePlacementsOnIt(t *testing.T) {
	// Only the deepest zoom changes, and by less than the terrain's range, so the world's Info stays the same.
	const rise = 3
	original := valleyHills()
	raised := maps.Clone(original)
	maps.Copy(raised, tiletest.Paint(256, tiletest.Terrarium(func(x, y float64) float64 { return tiletest.Hills(10)(x, y) + rise }), tiletest.Under(valley, 11, 11)...))
	var servedFiles atomic.Pointer[tiletest.Files]
	server := original.Serve(t, tiles.XYZ, func(w http.ResponseWriter, key caches.TileKey, _ int) bool {
		data, exists := (*servedFiles.Load())[key]
		if exists {
			_, _ = w.Write(data)
		}
		return exists
	})
	for _, source := range []string{"hills", "hills.mbtiles", server.Template} {
		p := newProject(t)
		publish := func(files tiletest.Files) {
			servedFiles.Store(&files)
			p.must(files.WriteFolder(p.path("hills"), tiles.XYZ))
			p.must(os.RemoveAll(p.path("hills.mbtiles")))
			p.must(files.WriteMBTiles(p.path("hills.mbtiles"), nil))
		}
		getPlacementHeight := func() float64 {
			world, err := p.try("world.toml", open.Options{Revalidate: source == server.Template})
			p.must(err)
			for _, placement := range p.placements(world) {
				return placement.Position[1]
			}
			return math.NaN()
		}
		p.write("town/town.csv", fmt.Sprintf("model,lon,lat\nmodels/hut.gltf,%v,%v\n", innLon, innLat))
		p.write("world.toml", fmt.Sprintf("terrain = {source = %q, bounds = [11.25, 47.28, 11.6, 47.51], max_zoom = 11}\nplacements.source = 'town/town.csv'\n", source))
		publish(original)
		before := getPlacementHeight()
		if getPlacementHeight(); p.progressed {
			t.Errorf("%s: unchanged tiles caused a bake", source)
		}
		publish(raised)
		if after := getPlacementHeight(); !(math.Abs(after-before-rise) < 0.01) {
			t.Errorf("%s: placement height = %g and then %g, expected a rise of %d", source, before, after, rise)
		}
	}
}

func TestTheAdviceForTilesOverAProjectedTerrainWorks(t *testing.T) {
	p := newProject(t)
	imagery := valleyLabels().Folder(t, tiles.XYZ)
	const metresPerFoot = 0.3048
	heightsInFeet := gdaltest.Source(t, 40, 40, 1, func(_, _, _ int) float32 { return float32(innHeight / metresPerFoot) })
	// The inn is near 673,200 E, 5,263,300 N in UTM zone 32.
	dem := gdaltest.TranslateTo(t, heightsInFeet, p.path("the valley's DEM.tif"),
		"-a_srs", "+proj=utm +zone=32 +datum=WGS84 +units=ft", "-a_ullr", "2200000", "17276000", "2216000", "17260000")
	p.write("world.toml", fmt.Sprintf("terrain.source = %q\nimagery.source = %q", dem, imagery))
	_, err := p.try("world.toml", open.Options{})
	converted := gdaltest.RunSuggestedCommand(t, err)
	if !strings.Contains(err.Error(), "and terrain.scale to 0.3048 ") {
		t.Errorf("error = %v, expected advice on terrain.scale", err)
	}
	expectInn(t, p.openText("terrain = {source = %q, scale = 0.3048}\nimagery.source = %q", converted, imagery), true, true)
}
