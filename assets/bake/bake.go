package bake

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/assets/internal/packwrite"
	"github.com/overland-engine/overland/assets/internal/progress"
)

// Options adjust [Write]. The zero value is ready to use.
type Options struct {
	// MaxZoom, if set, is the deepest level of terrain and imagery to write. Each level more takes
	// four times the time and space. For a [Pyramid] it is one of the source's own zooms. It also
	// limits placements whose cells are too many to search.
	MaxZoom *int
	// Prune removes the previous pack's files at once, as before shipping. Otherwise they stay until the
	// next bake that changes the pack, for a game that is running from the folder.
	Prune bool
	// AllowMissing writes the pack even if a model cannot be read or the world has ReadErrors. Such a
	// model keeps its placements, and is drawn as a placeholder.
	AllowMissing bool
	// Notify receives one-line messages, such as a model that could not be read. It is never called
	// concurrently, and nil discards them.
	Notify func(message string)
	// Progress follows the bake. It is never called concurrently, and may be nil.
	Progress func(done, total int)
}

// Write writes a world as a pack in dir, on every core. The same world always gives the same files.
//
// Files that dir already has are not written again. Until the last step dir holds its earlier pack,
// whole, and after it the new one. Files that are not a pack's are left alone.
//
// A world with an impractical number of tiles is refused before anything is written, unless
// [Options.MaxZoom] says where to stop. A tile or cell that is broken ends the bake, and so does a model
// that cannot be read unless [Options.AllowMissing] is set. If world is read from the pack in dir, Write
// refuses to replace that pack with a different one.
func Write(ctx context.Context, world *assets.World, dir string, options Options) error {
	if options.Notify == nil {
		options.Notify = func(string) {}
	}
	if err := options.checkReadErrors(world.ReadErrors); err != nil {
		return err
	}
	job, err := newPlan(ctx, world, options)
	if err != nil {
		return err
	}
	writer, err := packwrite.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer writer.Close()
	if err := writer.CheckHeader(); err != nil {
		return err
	}
	span := progress.New(options.Progress)
	header, err := job.write(ctx, writer, span)
	if err != nil {
		return err
	}
	for _, source := range []any{world.Terrain, world.Imagery} {
		if verifier, ok := source.(assets.AbsenceVerifier); ok {
			if err := verifier.VerifyAbsences(ctx); err != nil {
				return err
			}
		}
	}
	if world.IsInput != nil && world.IsInput(filepath.Join(dir, packformat.HeaderName)) && !writer.HasHeader(header) {
		return fmt.Errorf("%s: the output would overwrite the input pack; choose another output directory", dir)
	}
	var previous map[string]bool
	if !options.Prune {
		previous, _ = writer.Files(ctx) // No game runs from a pack that cannot be read.
	}
	if err := writer.Publish(header); err != nil {
		return err
	}
	if spared, err := writer.Prune(ctx, previous); err != nil {
		options.Notify(fmt.Sprintf("the pack is whole, but files of an earlier one remain: %v", err))
	} else if spared > 0 {
		options.Notify(fmt.Sprintf("files of the previous pack stay, %d in all, for a game that has that pack open; --prune removes them", spared))
	}
	span.Finish()
	return nil
}

// checkReadErrors returns an error that names the first of readErrors, unless AllowMissing is set.
func (o *Options) checkReadErrors(readErrors []error) error {
	if o.AllowMissing || len(readErrors) == 0 {
		return nil
	}
	remainder := ""
	if len(readErrors) > 1 {
		remainder = fmt.Sprintf(" (and %d more)", len(readErrors)-1)
	}
	return fmt.Errorf("no pack was written: %w%s; restore the file, or pass --allow-missing to bake placeholders", readErrors[0], remainder)
}

func (p *plan) write(ctx context.Context, writer *packwrite.Writer, span progress.Span) (header *packformat.Header, err error) {
	header = &packformat.Header{Info: p.info}
	// A cell is reckoned at a tenth of a tile, and the models at a tenth of the whole.
	work := float64(len(p.terrain)+len(p.imagery)) + float64(len(p.cells))/10 + 1
	afterTerrain := 0.9 * float64(len(p.terrain)) / work
	afterImagery := 0.9 * float64(len(p.terrain)+len(p.imagery)) / work
	if p.world.Terrain != nil {
		packwrite.RoundHeights(&header.Info)
		if header.Terrain, err = writer.Terrain(ctx, p.world.Terrain, p.terrain, span.Part(0, afterTerrain)); err != nil {
			return nil, err
		}
	}
	if p.world.Imagery != nil {
		if header.Imagery, err = writer.Imagery(ctx, p.world.Imagery, p.imagery, span.Part(afterTerrain, afterImagery)); err != nil {
			return nil, err
		}
	}
	if p.world.Placements == nil {
		return header, nil
	}
	census := newCensus(p.world.Placements)
	if header.Cells, err = writer.Cells(ctx, census, p.cells, span.Part(afterImagery, 0.9)); err != nil {
		return nil, err
	}
	census.describe(&header.Info)
	header.Models, err = p.writeModels(ctx, writer, census.paths(), span.Part(0.9, 1))
	return header, err
}
