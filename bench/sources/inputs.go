package main

import (
	"context"
	"errors"
	"maps"
	"math"
	"os"
	"path/filepath"

	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/tiletest"
)

// land is a tile of the Alps, about 50 km across.
var land = caches.PackTileKey(9, 272, 179)

const seaZoom = 8

// height has ridges at every scale, so that its tiles are about as large as real ones.
func height(x, y float64) float64 {
	metres := 1500.0
	for turns, size := 2*math.Pi*600, 700.0; size > 2; turns, size = turns*2.1, size*0.55 {
		metres += size * (0.6 - math.Abs(math.Sin(turns*x+math.Sin(turns*y))))
		x, y = 0.8*x+0.6*y, 0.8*y-0.6*x
	}
	return metres
}

// pyramid paints the land down to a zoom, as terrain-RGB of 256 pixels. A planet has sea around it.
func pyramid(deepest int, planet bool) tiletest.Files {
	files := tiletest.Files{}
	if planet {
		sea := tiletest.Paint(1, tiletest.TerrainRGB(func(_, _ float64) float64 { return 0 }), caches.RootKey)[caches.RootKey]
		for _, key := range tiletest.Under(caches.RootKey, 0, seaZoom) {
			files[key] = sea
		}
	}
	maps.Copy(files, tiletest.Paint(256, tiletest.TerrainRGB(height), append(tiletest.Above(land), tiletest.Under(land, land.Zoom(), deepest)...)...))
	return files
}

// The names of a pyramid's forms in its folder.
const folderName, mbtilesName, pmtilesName = "tiles", "tiles.mbtiles", "tiles.pmtiles"

// write makes every form. The archive is last, so that the others are there if its tool is not.
func write(ctx context.Context, files tiletest.Files, dir string) error {
	database := filepath.Join(dir, mbtilesName)
	if err := errors.Join(os.MkdirAll(dir, 0o777), files.WriteFolder(filepath.Join(dir, folderName), tiles.XYZ),
		files.WriteMBTiles(database, map[string]string{"format": "png"})); err != nil {
		return err
	}
	return tiletest.ConvertToPMTiles(ctx, database, filepath.Join(dir, pmtilesName))
}
