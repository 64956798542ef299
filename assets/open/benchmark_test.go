package open_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/testinput"
	"github.com/overland-engine/overland/internal/testing/tooltest"
)

func BenchmarkPugetSound(b *testing.B) {
	puget := tooltest.RealData(b, "elevation/puget-sound")
	path := testinput.Write(b, filepath.Join(b.TempDir(), "world.toml"), fmt.Sprintf(
		"terrain = {source = '%s', spacing = 160, scale = 0.1}\nimagery.source = '%s'",
		filepath.Join(puget, "ps_height_1k.png"), filepath.Join(puget, "ps_texture_1k.png")))
	openIn := func(b *testing.B, cache string) *assets.World {
		world, err := open.World(b.Context(), path, open.Options{CacheDir: cache})
		if err != nil {
			b.Fatal(err)
		}
		return world
	}
	cache, key := b.TempDir(), caches.PackTileKey(2, 3, 2)
	world := openIn(b, cache)
	defer world.Close()
	for _, c := range []struct {
		name string
		work func(*testing.B) error
	}{
		{"Bake", func(b *testing.B) error { return openIn(b, b.TempDir()).Close() }},
		{"Reopen", func(b *testing.B) error { return openIn(b, cache).Close() }},
		{"HeightTile", func(b *testing.B) error { _, err := world.Terrain.Heights(b.Context(), key); return err }},
		{"ImageTile", func(b *testing.B) error { _, err := world.Imagery.Image(b.Context(), key); return err }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := c.work(b); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
