package open

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/heightmap"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/pack"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/internal/fileerror"
)

// World opens a manifest, a pack's folder or URL, a bare heightmap or a bare source of tiles, baking
// what needs it into the cache. A heightmap may be a file, a glob, a pattern with {x} and {y}, or the URL
// of a GeoTIFF. An error is one line that names the file at fault.
//
// Close the world when it is no longer streamed: until then no later bake removes its files.
func World(ctx context.Context, path string, options Options) (*assets.World, error) {
	if options.Notify == nil {
		options.Notify = func(string) {}
	}
	seen := options.Watch.begin()
	world, err := openPath(ctx, path, options, seen)
	if err == nil {
		world.IsInput = seen.newInputPredicate()
	}
	options.Watch.end(seen, err == nil)
	return world, err
}

func openPath(ctx context.Context, path string, options Options, seen *inputs) (*assets.World, error) {
	options.Terrain.Source = nil
	if kindOf(path).holdsTiles() {
		return openBare(ctx, path, options, seen)
	}
	hasFlags := !reflect.ValueOf(options.Terrain).IsZero()
	if isHeightmapPattern(path) || manifest.IsURL(path) && heightmap.IsTIFF(path) {
		return openBareHeightmap(ctx, path, options, seen)
	}
	if manifest.IsURL(path) {
		if hasFlags {
			return nil, fileerror.Name(Label(path), errFlags)
		}
		return openPackURL(ctx, path, options)
	}
	seen.add(stampOf(watchedFile(path)))
	info, err := os.Stat(path)
	if err != nil {
		return nil, fileerror.Name(path, err)
	}
	isManifest := strings.EqualFold(filepath.Ext(path), ".toml")
	if filepath.Base(path) == pack.HeaderName && !info.IsDir() {
		return openPath(ctx, filepath.Dir(path), options, seen)
	}
	if (info.IsDir() || isManifest) && hasFlags {
		return nil, fileerror.Name(path, errFlags)
	}
	switch {
	case info.IsDir():
		return openPack(path)
	case isWoWFile(path):
		return nil, errors.New(path + ": " + wowAdvice)
	case !isManifest:
		return openBareHeightmap(ctx, path, options, seen)
	}
	m, err := manifest.Read(path)
	if err != nil {
		return nil, err
	}
	return openManifest(ctx, path, m, options, seen)
}

// openBareHeightmap opens a heightmap file or URL, a glob or a tile pattern. The last two give the world the
// name of their directory.
func openBareHeightmap(ctx context.Context, source string, options Options, seen *inputs) (*assets.World, error) {
	m, err := bareManifest(source, options.Terrain)
	if err != nil {
		return nil, err
	}
	if root, pattern := heightmap.SplitPattern(source); pattern != "" {
		m.Name = filepath.Base(stampOf(root).Path)
	} else if manifest.IsURL(source) {
		m.Name = manifest.NameOf(web.FileName(source))
	}
	return openManifest(ctx, Label(source), m, options, seen)
}

var errFlags = errors.New("the terrain flags are for a bare heightmap or source of tiles; a manifest gives them under [terrain], and a pack has them baked in")

// watchedFile returns a pack's header for its folder, since no other file of a pack ever changes.
func watchedFile(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, pack.HeaderName)
	}
	return path
}

func bareManifest(path string, keys manifest.Terrain) (*manifest.Manifest, error) {
	keys.Source = manifest.Files{path}
	m := &manifest.Manifest{Name: manifest.NameOf(path), Terrain: &keys}
	return m, fileerror.Name(Label(path), m.Validate())
}
