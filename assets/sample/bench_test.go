package sample_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/caches"
)

func BenchmarkWorld(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		sample.World()
	}
}

// benchmarkKeys loads the key of each zoom at the start, among fields, and on a mountain.
func benchmarkKeys(b *testing.B, zooms []int, load func(*assets.World, caches.TileKey) error) {
	w := sample.World()
	for _, place := range places(w) {
		for _, zoom := range zooms {
			b.Run(fmt.Sprintf("%s/zoom=%d", place.name, zoom), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := load(w, w.TileAt(zoom, place.x, place.z)); err != nil && !errors.Is(err, assets.ErrAbsent) {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkHeights(b *testing.B) {
	benchmarkKeys(b, []int{0, 2, 5, 8}, func(w *assets.World, key caches.TileKey) error {
		_, err := w.Terrain.Heights(b.Context(), key)
		return err
	})
}

func BenchmarkImage(b *testing.B) {
	benchmarkKeys(b, []int{0, 2, 5, 8, 10}, func(w *assets.World, key caches.TileKey) error {
		_, err := w.Imagery.Image(b.Context(), key)
		return err
	})
}

func BenchmarkCell(b *testing.B) {
	benchmarkKeys(b, []int{5, 6}, func(w *assets.World, key caches.TileKey) error {
		_, err := w.Placements.Cell(b.Context(), key)
		return err
	})
}

func BenchmarkModel(b *testing.B) {
	w := sample.World()
	for _, name := range []string{"gabled-house", "castle", "mixed-grove-0"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := w.Models.Model(b.Context(), "sample/"+name); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
