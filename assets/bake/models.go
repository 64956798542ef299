package bake

import (
	"context"
	"errors"
	"fmt"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/assets/internal/packread"
	"github.com/overland-engine/overland/assets/internal/packwrite"
	"github.com/overland-engine/overland/assets/internal/parallel"
	"github.com/overland-engine/overland/assets/internal/progress"
	"github.com/overland-engine/overland/assets/reduce"
)

// writeModels writes the models that can be read, and returns the top of their index.
func (p *plan) writeModels(ctx context.Context, writer *packwrite.Writer, paths []string, span progress.Span) (packformat.Hash, error) {
	hashes, faults := make([]packformat.Hash, len(paths)), make([]error, len(paths))
	step := span.Steps(len(paths))
	err := parallel.Each(ctx, len(paths), func(ctx context.Context, i int) error {
		defer step()
		model, err := p.readModel(ctx, paths[i])
		if model == nil {
			faults[i] = err
			return nil
		}
		hashes[i], err = writer.Model(model)
		if unfit, ok := errors.AsType[*packwrite.ModelError](err); ok {
			faults[i], err = unfit, nil
		}
		return err
	})
	if err != nil {
		return packformat.Hash{}, err
	}
	files := map[string]packformat.Hash{}
	var readErrors []error
	for i, path := range paths {
		files[assets.NormalisePath(path)] = hashes[i]
		if faults[i] != nil {
			readErrors = append(readErrors, fmt.Errorf("model %s: %w", path, faults[i]))
		}
	}
	// A world with no model source leaves its models to the game, so the pack loses nothing.
	if err := p.checkReadErrors(readErrors); err != nil && (p.world.Models != nil || p.world.LiveModels != nil) {
		return packformat.Hash{}, err
	}
	for _, err := range readErrors {
		// The world has already reported the models that it could not read when it was opened.
		if !errors.Is(err, errNotInWorld) {
			p.Notify(fmt.Sprintf("the pack has a placeholder for the %v", err))
		}
	}
	return writer.Models(files)
}

var errNotInWorld = errors.New("the world has only a placeholder for this model")

// readModel falls back from the baked model to the live one, as the engine does.
func (p *plan) readModel(ctx context.Context, path string) (*assets.Model, error) {
	model, err := ask(ctx, p.world.Models, path)
	if err == nil {
		return model, nil
	}
	model, liveErr := ask(ctx, p.world.LiveModels, path)
	switch _, fromPack := p.world.Models.(packread.Models); {
	case liveErr == nil:
		reduce.AddLevels(model)
		return model, nil
	case !plainlyAbsent(err):
		return nil, err
	case fromPack, p.world.LiveModels != nil && plainlyAbsent(liveErr):
		return nil, errNotInWorld
	}
	return nil, liveErr
}

func plainlyAbsent(err error) bool {
	return errors.Is(err, assets.ErrAbsent) && errors.Unwrap(err) == nil
}

func ask(ctx context.Context, source assets.ModelSource, path string) (*assets.Model, error) {
	if source == nil {
		return nil, assets.ErrAbsent
	}
	model, err := packwrite.Patiently(ctx, func() (*assets.Model, error) { return source.Model(ctx, path) })
	if err == nil {
		err = model.Validate()
	}
	if err != nil {
		return nil, err
	}
	return model, nil
}
