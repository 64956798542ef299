package tiles_test

import (
	"bytes"
	"context"
	"image/jpeg"
	"image/png"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/tiletest"
)

// alps returns real 512 px tiles to zoom 11, and JPEG pictures that are as hard to decode as any.
func alps(b *testing.B) (heights, pictures tiletest.Files) {
	store := realFolder(b, innsbruck)
	heights, pictures = tiletest.Files{}, tiletest.Files{}
	for zoom := range 12 {
		for _, key := range must(store.List(b.Context(), zoom, 100)) {
			heights[key] = must(store.Tile(b.Context(), key))
			var data bytes.Buffer
			if err := jpeg.Encode(&data, must(png.Decode(bytes.NewReader(heights[key]))), &jpeg.Options{Quality: 50}); err != nil {
				b.Fatal(err)
			}
			pictures[key] = data.Bytes()
		}
	}
	return heights, pictures
}

func BenchmarkAlps(b *testing.B) {
	heights, pictures := alps(b)
	world := layered(b, tiles.Layers{Terrain: openPyramid(b, heights.Store(), elevation), Imagery: openPyramid(b, pictures.Store(), imagery)})
	for name, read := range map[string]func(context.Context, caches.TileKey) error{
		"heights": func(ctx context.Context, node caches.TileKey) error {
			_, err := world.Terrain.Heights(ctx, node)
			return err
		},
		"image": func(ctx context.Context, node caches.TileKey) error {
			_, err := world.Imagery.Image(ctx, node)
			return err
		},
	} {
		run := func(name string, over ...caches.TileKey) {
			b.Run(name, func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					x, z := place(world, over[i%len(over)], 0.5, 0.5)
					if err := read(b.Context(), world.TileAt(world.ImageryZoom, x, z)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run(name+"/decoded", key(12, 2176, 1432))
		run(name+"/region", tiletest.Under(key(9, 272, 179), 12, 12)...)
	}
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			worldOf(b, realFolder(b, innsbruck), tiles.Options{})
		}
	})
	b.Run("cold start at 100 ms", func(b *testing.B) {
		var requests, sent atomic.Int64
		serve := func(files tiletest.Files, options tiles.Options) *tiles.Pyramid {
			server := files.Serve(b, tiles.XYZ, func(_ http.ResponseWriter, tile caches.TileKey, _ int) bool {
				requests.Add(1)
				sent.Add(int64(len(files[tile])))
				time.Sleep(100 * time.Millisecond)
				return false
			})
			options.MaxZoom, options.Bounds = new(11), tiles.Bounds{West: 11, South: 47, East: 12, North: 48}
			options.Near = &tiles.LonLat{Lon: 11.4, Lat: 47.1763}
			return openPyramid(b, remote(b, server, "", ""), options)
		}
		for b.Loop() {
			world := layered(b, tiles.Layers{Terrain: serve(heights, elevation), Imagery: serve(pictures, imagery)})
			v := look(b, world, 2, components.Viewer{Width: 640, Height: 360, FieldOfView: 36.87, Distance: 30e3},
				components.Transform{Position: [3]float64{world.StartX, 3970, world.StartZ}, Pitch: -20})
			v.until("sharp", func() bool { return v.Progress(v.viewer).Sharp })
			v.Close()
		}
		b.ReportMetric(float64(requests.Load())/float64(b.N), "requests/op")
		b.ReportMetric(float64(sent.Load())/float64(b.N)/1e6, "MB-sent/op")
	})
}
