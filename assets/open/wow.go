package open

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packwrite"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/wow"
)

// summariesName is the folder, in the slot of a World of Warcraft map, that the importer keeps.
const summariesName = "summaries"

// largestLandmark is the radius, in metres, above which a WMO is a city or a cave and is no sight to
// stand back from.
const largestLandmark = 64

const wowAdvice = "a World of Warcraft map is opened by a manifest, with data and map under [wow]"

func isWoWFile(name string) bool {
	return slices.Contains([]string{".mpq", ".wdt", ".adt"}, strings.ToLower(filepath.Ext(name)))
}

func isWoWDataFile(relativePath string) bool {
	return relativePath == "." || isWoWFile(relativePath) || slices.Contains([]string{".wdl", ".wmo", ".blp"}, strings.ToLower(filepath.Ext(relativePath)))
}

// openWoW streams a map. Nothing is baked, but it has a slot so that its summaries are swept as bakes are.
func openWoW(ctx context.Context, path string, m *manifest.Manifest, options Options, seen *inputs) (*assets.World, error) {
	bakes, err := findCache(options.CacheDir)
	if err != nil {
		return nil, err
	}
	source := stampOf(path).Path
	release, err := bakes.withSlot(ctx, source, func(_ context.Context, s slot, _ *packwrite.Writer) error {
		if options.Revalidate {
			return os.RemoveAll(s.path(summariesName))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	bakes.sweep()
	var notes []string
	keys := wow.Options{
		Map: m.WoW.Map, CacheDir: bakes.slotOf(source).path(summariesName),
		Progress: options.Progress, Notify: func(note string) { notes = append(notes, note) },
	}
	for _, data := range m.WoW.Data {
		// A game may change its working folder while it streams.
		keys.Data = append(keys.Data, stampOf(data).Path)
		// An archive is its own directory, in which its relative path is ".".
		seen.addDirectory(data, isWoWDataFile)
	}
	opened, err := wow.Open(ctx, keys)
	if err != nil {
		return nil, errors.Join(err, release())
	}
	world, closeFiles := opened.World, opened.World.OnClose
	world.OnClose = func() error { return errors.Join(closeFiles(), release()) }
	if err := settle(path, m, &world.Info, func() error { return startInTown(ctx, opened) }); err != nil {
		return nil, errors.Join(err, world.Close())
	}
	for _, note := range notes {
		options.Notify(note)
	}
	return world, nil
}

// startInTown keeps the map's own start unless there is ground beside some building.
func startInTown(ctx context.Context, m *wow.Map) error {
	landmarks := slices.DeleteFunc(slices.Clone(m.Buildings), func(box assets.Box) bool { return box.Radius() > largestLandmark })
	info := m.World.Info
	// A broken tile is reported when it is streamed.
	if found, _ := startBeside(ctx, &info, m.World, landmarks, m.Buildings); found {
		m.World.Info = info
	}
	return ctx.Err()
}
