package main

import (
	"context"
	"errors"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/systems"
)

// errReported makes the command exit with exitFailure, and prints nothing: its cause was printed when it occurred.
var errReported = errors.New("a file of the world could not be loaded")

// loadErrorLog prints the errors that an engine reports, and decides whether they fail the command.
type loadErrorLog struct {
	console *console
	// hasServerError is true if a fallback replaced an asset that a server failed to deliver.
	hasPermanentError, hasServerError bool
}

// report is a [systems.Options.Report].
func (l *loadErrorLog) report(err error) {
	l.console.report(err)
	_, isTransient := errors.AsType[*assets.TryAgainError](err)
	_, isLiveModel := errors.AsType[liveModelError](err)
	if errors.Is(err, systems.ErrStillRetrying) {
		l.hasServerError = true
	} else if !isTransient && !isLiveModel {
		l.hasPermanentError = true
	}
}

// getError returns errReported if part of the world could not be loaded.
func (l *loadErrorLog) getError() error {
	if l.hasPermanentError || l.hasServerError {
		return errReported
	}
	return nil
}

// getTraversalError is getError, except that a pack on a server fails only if a file is still unavailable. A
// traversal may end before a failure is reported, or long after the server has recovered.
func (l *loadErrorLog) getTraversalError(ctx context.Context, world *assets.World) error {
	if l.hasPermanentError || hasTilePyramid(world) {
		return l.getError()
	}
	for _, source := range []any{world.Terrain, world.Imagery, world.Placements} {
		if pack, isPack := source.(interface{ VerifyFailedFiles(context.Context) error }); isPack {
			return pack.VerifyFailedFiles(ctx)
		}
	}
	return l.getError()
}

func hasTilePyramid(world *assets.World) bool {
	_, hasTerrainPyramid := world.Terrain.(bake.Pyramid)
	_, hasImageryPyramid := world.Imagery.(bake.Pyramid)
	return hasTerrainPyramid || hasImageryPyramid
}

// liveModelError does not fail a command. The engine reads a model live only after the baked model
// failed, which does, or when the bake wrote a placeholder, which the user has accepted.
type liveModelError struct{ error }

func (e liveModelError) Unwrap() error { return e.error }

// liveModelSource wraps the errors of a world's LiveModels in [liveModelError].
type liveModelSource struct{ source assets.ModelSource }

func (s liveModelSource) Model(ctx context.Context, path string) (*assets.Model, error) {
	model, err := s.source.Model(ctx, path)
	if err != nil {
		return nil, liveModelError{err}
	}
	return model, nil
}
