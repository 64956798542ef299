package open

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/assets/internal/packread"
	"github.com/overland-engine/overland/assets/internal/packwrite"
	"github.com/overland-engine/overland/assets/internal/progress"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/modelfile"
	"github.com/overland-engine/overland/internal/fileerror"
)

// baker makes the world of a manifest, bringing its slot up to date if anything needs baking.
type baker struct {
	// path is the world's, as it was given, or the label of a URL.
	path     string
	manifest *manifest.Manifest
	options  Options
	seen     *inputs
	span     progress.Span
	slot     slot
	writer   *packwrite.Writer
	reader   *packread.Reader
	live     live

	// last is the recipe that the slot had, and next the one being made.
	last, next recipe
	header     packformat.Header
	notes      []string
	// readErrors becomes [assets.World.ReadErrors].
	readErrors []error
	// changed says that some stage could not be reused.
	changed bool
}

func openManifest(ctx context.Context, path string, m *manifest.Manifest, options Options, seen *inputs) (*assets.World, error) {
	if m.WoW != nil {
		return openWoW(ctx, path, m, options, seen)
	}
	for _, source := range m.Sources() {
		seen.addSource(*source)
	}
	if err := checkSources(path, m); err != nil {
		return nil, err
	}
	b := baker{path: path, manifest: m, seen: seen, span: progress.New(options.Progress), live: live{client: newClient(options)}}
	return b.finish(ctx, options, b.openTiles(ctx))
}

// finish bakes whatever is not streamed, unless an error has come first, and hands the world over.
func (b *baker) finish(ctx context.Context, options Options, err error) (*assets.World, error) {
	b.options = options
	release := func() error { return nil }
	switch {
	case err != nil:
	case b.live.isAll(b.manifest):
		err = b.bake(ctx)
	default:
		release, err = b.bakeInCache(ctx, options.CacheDir)
	}
	if err != nil {
		return nil, errors.Join(err, b.live.close())
	}
	b.span.Finish()
	for _, note := range slices.Concat(b.live.notes, b.notes) {
		options.Notify(note)
	}
	world, streamed := b.world(), b.live
	world.ReadErrors = b.readErrors
	world.OnClose = func() error { return errors.Join(release(), streamed.close()) }
	if m := b.manifest; m.Placements != nil {
		world.LiveModels = modelfile.Folder(filepath.Dir(stampOf(m.Placements.Source).Path))
	}
	return world, nil
}

func (b *baker) bakeInCache(ctx context.Context, dir string) (release func() error, err error) {
	bakes, err := findCache(dir)
	if err != nil {
		return nil, err
	}
	if release, err = bakes.withSlot(ctx, stampOf(b.path).Path, b.update); err == nil && b.changed {
		bakes.sweep()
	}
	return release, err
}

// world returns what has been baked so far, with the layers that are streamed.
func (b *baker) world() *assets.World {
	world := &assets.World{Info: b.header.Info}
	if b.reader != nil {
		world = b.reader.World(&b.header)
	}
	world.Terrain, world.Imagery = cmp.Or(world.Terrain, b.live.world.Terrain), cmp.Or(world.Imagery, b.live.world.Imagery)
	return world
}

// update bakes what has changed. If a file that it hoped to reuse is damaged, it bakes everything.
func (b *baker) update(ctx context.Context, s slot, writer *packwrite.Writer) (err error) {
	b.slot, b.writer = s, writer
	if b.reader, err = packread.New(os.DirFS(string(s)), string(s)); err != nil {
		return err
	}
	if _, err := b.reader.Header(ctx); err == nil && (!b.options.Revalidate || writer.Verify(ctx) == nil) {
		b.last = s.readRecipe()
	}
	var damaged atomic.Bool
	b.reader.OnDamage = func() {
		damaged.Store(true)
		s.forgetRecipe()
	}
	if err = b.bake(ctx); err != nil && damaged.Load() {
		b.last = recipe{}
		err = b.bake(ctx)
	}
	if err != nil {
		return err
	}
	if b.last.Terrain.Top != b.header.Terrain || b.last.Imagery.Top != b.header.Imagery || b.last.Cells.Top != b.header.Cells {
		// A section that was taken out changes the pack with no stage having run.
		if err := b.begin(); err != nil {
			return err
		}
	}
	if err := writer.Publish(&b.header); err != nil {
		return err
	}
	if b.hasModifiedInput() {
		// The stages may have read other content than their fingerprints describe.
		s.forgetRecipe()
		return nil
	}
	return s.writeRecipe(b.next)
}

func (b *baker) bake(ctx context.Context) error {
	m := b.manifest
	b.next = recipe{Hashes: map[string]hashRecord{}}
	b.header = packformat.Header{}
	b.notes = nil
	b.readErrors = nil
	if b.live.laysOut {
		b.header.Info = b.live.world.Info
	} else if m.Terrain != nil {
		if err := b.terrain(ctx, b.span.Part(0, 0.35)); err != nil {
			return err
		}
	}
	if m.Imagery != nil {
		if err := b.imagery(ctx, b.span.Part(0.35, 0.7)); err != nil {
			return err
		}
	}
	if m.Placements != nil {
		if err := b.placements(ctx, b.span.Part(0.7, 1)); err != nil {
			return err
		}
	}
	info := &b.header.Info
	if info.Size == 0 {
		*info = plainAround(assets.Rect{})
		b.note(b.path, fmt.Sprintf("the manifest names no terrain, imagery or placements, so the world is a plain %g m across", info.Size))
	}
	info.Attribution, info.PixelArt = b.attribution(), m.Imagery.PixelArt()
	return settle(b.path, m, info, func() error { return b.chooseStart(ctx) })
}

// settle applies the keys that every kind of world takes. It calls chooseStart if they give no start.
func settle(path string, m *manifest.Manifest, info *assets.Info, chooseStart func() error) error {
	if info.Name = m.Name; m.Water != nil {
		info.HasWater, info.WaterLevel = true, m.Water.Level
	}
	if err := start(path, m.Start, info, chooseStart); err != nil {
		return err
	}
	return fileerror.Name(path, info.Validate())
}

// run returns the last stage if it had the same inputs, and otherwise the one that bake makes.
func (b *baker) run(last stage, inputs string, bake func(*stage) error) (stage, error) {
	if last.Inputs == inputs {
		return last, nil
	}
	if err := b.begin(); err != nil {
		return stage{}, err
	}
	next := stage{Inputs: inputs}
	err := bake(&next)
	return next, err
}

// begin goes before anything is added to the pack.
func (b *baker) begin() error {
	if b.changed {
		return nil
	}
	b.changed = true
	return b.slot.markUnpruned()
}

// note keeps messages about a file until the bake has succeeded, so that a failure is one line.
func (b *baker) note(file string, notes ...string) {
	for _, note := range notes {
		b.notes = append(b.notes, file+": "+note)
	}
}

// attribution takes each layer's from the manifest, or else from its tiles.
func (b *baker) attribution() string {
	m, credits := b.manifest, []string{}
	if m.Terrain != nil {
		credits = append(credits, cmp.Or(m.Terrain.Attribution, creditOf(b.live.Terrain)))
	}
	if m.Imagery != nil {
		credits = append(credits, cmp.Or(m.Imagery.Attribution, creditOf(b.live.Imagery)))
	}
	return strings.Join(slices.Compact(slices.DeleteFunc(credits, func(credit string) bool { return credit == "" })), "; ")
}
