package systems

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems/internal/loadqueue"
)

const (
	firstRetryDelay = 50 * time.Millisecond
	maxRetryDelay   = 10 * time.Second
	// These apply to kinds with RetryNotFound.
	firstNotFoundDelay = 2 * time.Second
	maxNotFoundDelay   = 30 * time.Second
	// reportedAttemptCount is the number of consecutive transient failures at which a load is reported.
	reportedAttemptCount = 7
	// The first failure is reported if TryAgainError.After exceeds longRetryDelay, or longPersistentDelay
	// with MayPersist.
	longRetryDelay      = time.Minute
	longPersistentDelay = 5 * time.Second
	// minRecoveryInterval is the least time between two searches for failed assets that are due for a retry.
	minRecoveryInterval = 500 * time.Millisecond
)

// ErrStillRetrying matches a reported error for a load that the view no longer waits for, but that is still retried.
var ErrStillRetrying = errors.New("the load is still retried")

type persistentError string

func (e persistentError) Error() string        { return string(e) }
func (e persistentError) Is(target error) bool { return target == ErrStillRetrying }

// RequestPollSystem applies the game's changes, and then adopts finished loads, highest priority first,
// until Options.TickTime or Options.TickBytes is used up. [Install] adds it as "request-poll".
type RequestPollSystem struct {
	filter   requestFilter
	options  *Options
	changes  *changeQueue
	queue    *loadqueue.Queue[asset]
	requests *requestTable
	reporter *reporter

	overwritten []ecs.Entity
	// recoveryTime is when retryFailedAssets next has work, or 0 if it has none.
	recoveryTime time.Duration
	// reportedDelayEnd is when the last long retry delay that was reported ends.
	reportedDelayEnd time.Duration
}

// NewRequestPollSystem returns the system for a world in which an engine is installed.
func NewRequestPollSystem(world *ecs.World) *RequestPollSystem {
	return &RequestPollSystem{
		filter:   newRequestFilter(world),
		options:  getResource[Options](world),
		changes:  getResource[changeQueue](world),
		queue:    getResource[loadqueue.Queue[asset]](world),
		requests: getResource[requestTable](world),
		reporter: getResource[reporter](world),
	}
}

// Update is an [ecs.System].
func (s *RequestPollSystem) Update(world *ecs.World) {
	if !s.changes.beginUpdate() {
		return
	}
	defer s.changes.endUpdate()
	s.requests.releaseDespawned()
	s.applyOverwrittenResidencies(world)
	s.changes.apply()
	s.retryFailedAssets()
	if s.queue.GetRunningCount() == 0 {
		return
	}
	deadline, startBytes := s.queue.GetTime()+s.options.TickTime, s.requests.adoptedBytes
	s.queue.Poll(func(job *loadqueue.Job[asset]) bool {
		adoptedBytes := s.requests.adoptedBytes - startBytes
		if job.Err == nil && adoptedBytes > 0 && (adoptedBytes >= s.options.TickBytes || s.queue.GetTime() > deadline) {
			return false
		}
		s.finishLoad(world, job)
		return true
	})
}

// applyOverwrittenResidencies unloads each asset whose Residency component the game has changed.
func (s *RequestPollSystem) applyOverwrittenResidencies(world *ecs.World) {
	s.overwritten = s.overwritten[:0]
	query := s.filter.query(world)
	for query.Next() {
		if s.filter.getResidency(&query) != s.filter.getLink(&query).residency {
			s.overwritten = append(s.overwritten, query.Entity())
		}
	}
	for _, entity := range s.overwritten {
		a := s.requests.findAsset(entity)
		if a == nil {
			continue
		}
		isMissing := *s.requests.residencies.Get(entity) == components.Missing
		a.lifecycle.unload()
		a.kind.outdated = true
		if isMissing {
			s.requests.getRequest(a).Failed = true
			a.lifecycle.setResidency(components.Missing)
		}
	}
}

// finishLoad applies the result of job to its asset.
func (s *RequestPollSystem) finishLoad(world *ecs.World, job *loadqueue.Job[asset]) {
	a := job.Owner
	a.job = nil
	s.requests.getRequest(a).Loading = false

	transientError, isTransient := errors.AsType[*assets.TryAgainError](job.Err)
	replacedError, isReplaced := errors.AsType[*assets.ReplacedError](job.Err)
	switch {
	case !s.requests.isAlive(a): // despawned by a callback earlier in this phase
	case job.Err == nil:
		s.adoptResult(a, job.Result)
	case isReplaced && replacedError.Update != nil:
		s.scheduleRetry(a, &assets.TryAgainError{Err: job.Err})
		s.reloadReplacedWorld(getResource[Engine](world), replacedError)
	case errors.Is(job.Err, assets.ErrAbsent):
		s.recordNotFound(a, job.Err)
	case isTransient:
		s.scheduleRetry(a, transientError)
	case errors.Is(job.Err, context.DeadlineExceeded), errors.Is(job.Err, context.Canceled):
		s.scheduleRetry(a, &assets.TryAgainError{Err: job.Err})
	default:
		s.recordFailure(a, job.Err)
	}
	if job.Outdated {
		s.requests.invalidate(a)
	}
}

func (s *RequestPollSystem) adoptResult(a *asset, result any) {
	byteCount := a.lifecycle.measureResult(result)
	if addedBytes := byteCount - a.byteCount; addedBytes > 0 && !a.kind.options.Preallocated {
		if s.requests.canFree(addedBytes, a) {
			s.requests.evictUntilFree(addedBytes, a)
		}
		// The victims' callbacks may have used the memory, or despawned the entity.
		if s.requests.budget.GetFreeBytes() < addedBytes || !s.requests.isAlive(a) {
			s.requests.loadStats.Completed++
			s.requests.refuse(a, addedBytes)
			return
		}
	}
	if err := a.lifecycle.adoptResult(result, byteCount); err != nil {
		s.reporter.report(err)
		s.scheduleRetry(a, &assets.TryAgainError{Err: err})
		return
	}
	s.requests.loadStats.Completed++
}

func (s *RequestPollSystem) recordNotFound(a *asset, err error) {
	if a.hasData && a.subject.Kind == components.KindBakedModel && s.hasStaleCell() {
		// The model may be used only by cells of the previous version of the world, so it stays until they are replaced.
		s.requests.getRequest(a).RetryTime = s.queue.GetTime() + firstRetryDelay
		return
	}
	s.requests.loadStats.Missing++
	if err.Error() != assets.ErrAbsent.Error() {
		s.reporter.report(err)
	}
	if a.hasData {
		a.lifecycle.unload()
	}
	request := s.requests.getRequest(a)
	attemptCount := request.AttemptCount
	clearLoadHistory(request)
	request.NotFound = true
	if !a.kind.options.RetryNotFound {
		a.lifecycle.setResidency(components.Missing)
		return
	}
	request.RetryTime = s.queue.GetRetryTime(attemptCount, firstNotFoundDelay, maxNotFoundDelay, 0)
	request.AttemptCount = attemptCount + 1
	a.lifecycle.setResidency(components.Absent)
}

// hasStaleCell reports whether a cell's data is in use while the cell reloads.
func (s *RequestPollSystem) hasStaleCell() (found bool) {
	s.requests.forEachAsset(func(a *asset) {
		found = found || a.subject.Kind == components.KindCell && a.hasData && s.requests.getRequest(a).StaleTick != 0
	})
	return found
}

// recordFailure handles a permanent error.
func (s *RequestPollSystem) recordFailure(a *asset, err error) {
	s.requests.loadStats.Failed++
	s.reporter.report(err)
	clearLoadHistory(s.requests.getRequest(a))
	s.markFailed(a)
}

// markFailed stops the view from waiting for a. A failed reload keeps the old data.
func (s *RequestPollSystem) markFailed(a *asset) {
	request := s.requests.getRequest(a)
	request.Failed = true
	request.NotFound = false
	request.StaleTick = 0
	if a.hasData {
		a.lifecycle.setResidency(components.Resident)
	} else {
		a.lifecycle.setResidency(components.Missing)
	}
}

func (s *RequestPollSystem) scheduleRetry(a *asset, err *assets.TryAgainError) {
	s.requests.loadStats.Failed++
	request := s.requests.getRequest(a)
	retryTime := s.queue.GetRetryTime(request.AttemptCount, firstRetryDelay, maxRetryDelay, err.After)
	request.RetryTime = retryTime
	request.AttemptCount++
	isLongDelay := err.After > longRetryDelay || err.MayPersist && err.After > longPersistentDelay
	isReported, cause := request.AttemptCount == reportedAttemptCount, error(err)
	if err.MayPersist && (isLongDelay || request.AttemptCount >= reportedAttemptCount) {
		// The view settles without the asset, so the report is no TryAgainError, which a game may ignore.
		isReported, cause = true, persistentError(err.Error())
		s.markFailed(a)
		s.scheduleRecovery(retryTime)
	}
	switch {
	case isLongDelay:
		// A server's delay fails every load from that server, and is reported for the first one only.
		if retryTime-s.reportedDelayEnd > longPersistentDelay {
			s.reportedDelayEnd = retryTime
			s.reporter.report(fmt.Errorf("%w (trying again in %v)", cause, err.After.Round(time.Second)))
		}
	case isReported:
		s.reporter.report(fmt.Errorf("%w (still trying)", cause))
	}
}

func (s *RequestPollSystem) scheduleRecovery(retryTime time.Duration) {
	retryTime = max(retryTime, s.queue.GetTime()+minRecoveryInterval)
	if s.recoveryTime == 0 || retryTime < s.recoveryTime {
		s.recoveryTime = retryTime
	}
}

// retryFailedAssets invalidates the assets that scheduleRetry marked as failed, once their delay has passed.
func (s *RequestPollSystem) retryFailedAssets() {
	if s.recoveryTime == 0 || s.queue.GetTime() < s.recoveryTime {
		return
	}
	s.recoveryTime = 0
	now := s.queue.GetTime()
	s.requests.forEachAsset(func(a *asset) {
		switch request := s.requests.getRequest(a); {
		case !request.Failed || request.RetryTime == 0 || request.StaleTick != 0:
		case request.RetryTime <= now:
			s.requests.invalidate(a)
		default:
			s.scheduleRecovery(request.RetryTime)
		}
	})
}

// reloadReplacedWorld streams the newer version of the world from the next tick. It does nothing while a change
// is pending, which may set another world. The load's retry then gets the same error.
func (s *RequestPollSystem) reloadReplacedWorld(engine *Engine, replaced *assets.ReplacedError) {
	if len(s.changes.pending) > 0 {
		return
	}
	next := *engine.source.world
	replaced.Update(&next)
	if err := engine.ReloadWorld(&next); err != nil {
		s.reporter.report(err)
	}
}
