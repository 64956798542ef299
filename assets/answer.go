package assets

import (
	"context"
	"errors"
	"time"
)

// ErrAbsent is a source's answer that it has no such thing. It is not a fault and is not reported.
// An error that wraps it is treated the same way, but is reported once: use that for a file that
// ought to be there.
var ErrAbsent = errors.New("absent")

// ErrFalseAbsence is the error of an [AbsenceVerifier] for a tile that a server fault had made absent. Open
// the world and bake again.
var ErrFalseAbsence = errors.New("the server reported this tile as absent and then served the tile; bake again")

// AbsenceVerifier is a source that may have mistaken a server fault for [ErrAbsent]. A bake calls it before
// publishing a pack.
type AbsenceVerifier interface {
	// VerifyAbsences requests each absent tile again, and returns [ErrFalseAbsence] if one exists.
	VerifyAbsences(ctx context.Context) error
}

// TryAgainError is a source's answer that it failed for the moment. The engine backs off and retries.
type TryAgainError struct {
	Err error
	// After is the least time to wait, if the source knows it.
	After time.Duration
	// MayPersist marks a failure that may as well be permanent, such as HTTP 404 for a file that must exist.
	// After a few attempts the engine reports a plain error and draws a fallback, and continues to retry.
	MayPersist bool
}

func (e *TryAgainError) Error() string {
	if e.Err == nil {
		return "try again"
	}
	return e.Err.Error()
}

func (e *TryAgainError) Unwrap() error { return e.Err }

// ReplacedError is a source's error when its data is gone because a newer version of the same world has been
// published. The engine does not report it: it calls Update and reloads every asset.
type ReplacedError struct {
	Err error
	// Update switches all sources of the world to the newer version, and changes world, which has those
	// sources, to describe it. Until then they never return data of that version.
	Update func(world *World)
}

func (e *ReplacedError) Error() string {
	if e.Err == nil {
		return "the world was replaced"
	}
	return e.Err.Error()
}

func (e *ReplacedError) Unwrap() error { return e.Err }
