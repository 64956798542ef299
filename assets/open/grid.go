package open

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/assets/flat"
	"github.com/overland-engine/overland/assets/internal/progress"
	"github.com/overland-engine/overland/assets/manifest"
)

func isGrid(source string) bool { return !manifest.IsURL(source) && flat.IsPattern(source) }

// gridFolder returns the folder that holds all of a grid's files.
func gridFolder(pattern string) string {
	dir := filepath.Dir(pattern)
	for strings.Contains(dir, "{x}") || strings.Contains(dir, "{y}") {
		dir = filepath.Dir(dir)
	}
	return dir
}

// wholeDisk takes any path, so that errors name a file as the manifest does.
type wholeDisk struct{}

func (wholeDisk) Open(name string) (fs.File, error) { return os.Open(filepath.FromSlash(name)) }

// grid bakes a flat world from a grid of chunk images.
func (b *baker) grid(ctx context.Context, span progress.Span) error {
	keys, info := b.manifest.Imagery, &b.header.Info
	pattern := filepath.ToSlash(keys.Source)
	b.seen.add(stampOf(gridFolder(keys.Source))) // a folder changes when it gains a file
	names, err := flat.Find(wholeDisk{}, pattern)
	if err != nil {
		return err
	}
	paths := slices.Sorted(maps.Values(names))
	for _, path := range paths {
		b.seen.add(stampOf(filepath.Dir(path)))
	}
	b.next.Imagery, err = b.run(b.last.Imagery, fingerprint(pattern, b.hashInputs(paths...), keys.PixelSize), func(result *stage) error {
		options := flat.Options{PixelSize: defaultPixelSize}
		if keys.PixelSize != nil {
			options.PixelSize = *keys.PixelSize
		} else {
			result.Notes = []string{assumedPixelSize()}
		}
		world, err := flat.FromFiles(wholeDisk{}, pattern, options)
		if err != nil {
			return err
		}
		result.Info = world.Info
		lister, _ := world.Imagery.(bake.Lister)
		tiles, err := lister.Keys(ctx)
		if err == nil {
			result.Top, err = b.writer.Imagery(ctx, world.Imagery, tiles, span)
		}
		return err
	})
	b.adoptImagery()
	info.StartX, info.StartZ = b.next.Imagery.Info.StartX, b.next.Imagery.Info.StartZ
	return err
}
