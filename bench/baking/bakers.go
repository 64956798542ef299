package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // The peer's tiles.
	_ "image/png"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/pack"
	"github.com/overland-engine/overland/bench/internal/command"
	"github.com/overland-engine/overland/bench/internal/measure"
	"github.com/overland-engine/overland/caches"
)

const (
	outputMiB     = "output MiB"
	rebakeSeconds = "rebake seconds"
)

// baker is one side of the comparison.
type baker struct {
	name string
	// bake writes the pyramid into output, and anything else into scratch.
	bake func(input, output, scratch string) (measure.Figures, error)
	tile func(output string, key caches.TileKey) (image.Image, error)
}

// run bakes from nothing, and then measures the result.
func (b baker) run(input, dir string, truths []*truth) (measure.Figures, error) {
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o777)); err != nil {
		return nil, err
	}
	output := filepath.Join(dir, "output")
	// Without this the last side's writes would go to the disk in this side's time.
	if err := command.Run("sync"); err != nil {
		return nil, err
	}
	figures, err := b.bake(input, output, dir)
	if err != nil {
		return nil, err
	}
	for _, t := range truths {
		if figures[t.name()], err = t.psnr(func(key caches.TileKey) (image.Image, error) { return b.tile(output, key) }); err != nil {
			return nil, err
		}
	}
	return figures, filepath.Walk(output, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			figures[outputMiB] += float64(info.Size()) / (1 << 20)
		}
		return err
	})
}

// ours starts with an empty cache, so its time includes the copy that it writes there. It then times an unchanged rebake.
func ours(overland string) baker {
	bake := func(input, output, scratch string) (measure.Figures, error) {
		manifest := filepath.Join(scratch, "world.toml")
		if err := os.WriteFile(manifest, fmt.Appendf(nil, "imagery.source = %q", input), 0o666); err != nil {
			return nil, err
		}
		environment, arguments := []string{"XDG_CACHE_HOME=" + scratch}, []string{"bake", manifest, "-o", output}
		figures, _, err := command.Measure(environment, overland, arguments...)
		if err != nil {
			return nil, err
		}
		rebake, _, err := command.Measure(environment, overland, arguments...)
		figures[rebakeSeconds] = rebake[command.Seconds]
		return figures, err
	}
	tile := func(output string, key caches.TileKey) (image.Image, error) {
		world, err := pack.Open(os.DirFS(output), output)
		if err != nil {
			return nil, err
		}
		tile, err := world.Imagery.Image(context.Background(), key)
		if err != nil {
			return nil, err
		}
		return &image.NRGBA{Pix: tile.Pixels[:], Stride: 4 * assets.ImageSide, Rect: image.Rect(-1, -1, assets.ImageSide-1, assets.ImageSide-1)}, nil
	}
	return baker{"Overland", bake, tile}
}

// newGDALBaker runs "gdal raster tile" on both cores. It requests every zoom, since the default is only the deepest.
func (o *options) newGDALBaker(version, driver, extension string, extraArguments ...string) baker {
	bake := func(input, output, _ string) (measure.Figures, error) {
		arguments := append([]string{"raster", "tile", "--num-threads=2", "--parallel-method=" + o.PeerMethod, "--tiling-scheme=raster",
			"--resampling=average", "--min-zoom=0", fmt.Sprint("--max-zoom=", o.zoom()), "--format=" + driver, "--no-alpha",
			"--webviewer=none", "--quiet", input, output}, extraArguments...)
		figures, _, err := command.Measure([]string{fmt.Sprint("GDAL_CACHEMAX=", o.PeerCache), "GDAL_PAM_ENABLED=NO"}, o.Peer, arguments...)
		return figures, err
	}
	tile := func(output string, key caches.TileKey) (image.Image, error) {
		file, err := os.Open(filepath.Join(output, key.String()+extension))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		decoded, _, err := image.Decode(file)
		return decoded, err
	}
	return baker{fmt.Sprintf("gdal raster tile, %s, %s tiles", version, driver), bake, tile}
}
