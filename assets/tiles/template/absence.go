package template

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/loadcache"
	"github.com/overland-engine/overland/internal/retry"
)

const (
	// probeInterval is the least time between the starts of two probes.
	probeInterval = 50 * time.Millisecond
	// firstRetryDelay is the delay before an ambiguous response is requested again. It doubles each time.
	firstRetryDelay = 50 * time.Millisecond
)

// absenceEvidence is what a store has learned about the meaning of its server's 403 and empty 200 responses.
type absenceEvidence struct {
	// knownTile is the first tile that was served, or 0.
	knownTile atomic.Uint64
	// hasAbsenceStatus is true once the server has sent 404, 410 or 204.
	hasAbsenceStatus     atomic.Bool
	forbidden, emptyBody responseHistory

	// probes only suppresses duplicate loads. Its key is a value of probeCount.
	probes loadcache.Cache[int, struct{}]

	mutex sync.Mutex
	// probeCount is the number of probes whose request has started, the last at lastProbeTime.
	probeCount    int
	lastProbeTime time.Time
}

// responseHistory is how one kind of ambiguous response has turned out.
type responseHistory struct{ hasPersisted, hasRecovered atomic.Bool }

func isAmbiguous(err error) bool {
	return errors.Is(err, web.ErrForbidden) || errors.Is(err, web.ErrEmptyBody)
}

// getRetryCount returns how often to repeat the request for a tile before its ambiguous response is believed.
func (e *absenceEvidence) getRetryCount(history *responseHistory) int {
	switch hasRecovered := history.hasRecovered.Load(); {
	case history.hasPersisted.Load() && !hasRecovered:
		return 0
	case e.hasAbsenceStatus.Load():
		return 7 // 6.35 s, because the server has another way to say that a tile is absent
	case history == &e.forbidden && !hasRecovered:
		return 0 // 403 is how S3 says it
	}
	return 6 // 3.15 s
}

// confirmAbsence resolves cause, a 403 or empty 200 response for key. The tile is absent only if the server
// repeats that response after it has served a known tile. Otherwise the result is the tile, or a failure.
func (s *Store) confirmAbsence(ctx context.Context, key caches.TileKey, cause error) (data []byte, err error) {
	evidence := &s.evidence
	if evidence.knownTile.Load() == 0 {
		return nil, cause
	}
	response, history := web.ErrForbidden, &evidence.forbidden
	if errors.Is(cause, web.ErrEmptyBody) {
		response, history = web.ErrEmptyBody, &evidence.emptyBody
	}
	defer func() {
		if err == nil {
			history.hasRecovered.Store(true)
		}
	}()
	for attempt := 0; attempt < evidence.getRetryCount(history); attempt++ {
		if err := retry.Sleep(ctx, firstRetryDelay<<attempt); err != nil {
			return nil, err
		}
		if data, err := s.fetchTile(ctx, key, s.client.GetLatest); !errors.Is(err, response) {
			return data, err
		}
	}
	if err := s.probeKnownTile(ctx); isAmbiguous(err) || errors.Is(err, assets.ErrAbsent) {
		return nil, &assets.TryAgainError{Err: fmt.Errorf("%w; the server now refuses a previously served tile too", cause), MayPersist: true}
	} else if err != nil {
		return nil, err
	}
	// An outage may have ended between the first response and the probe.
	if data, err := s.fetchTile(ctx, key, s.client.GetLatest); !errors.Is(err, response) {
		return data, err
	}
	history.hasPersisted.Store(true)
	return nil, assets.ErrAbsent
}

// probeKnownTile requests the known tile past all caches. Callers share a probe whose request has not started.
func (s *Store) probeKnownTile(ctx context.Context) error {
	evidence := &s.evidence
	evidence.mutex.Lock()
	probeIndex, startTime := evidence.probeCount, evidence.lastProbeTime.Add(probeInterval)
	evidence.mutex.Unlock()
	_, err := evidence.probes.GetOrLoad(ctx, probeIndex, func(ctx context.Context, _ int) (struct{}, error) {
		if err := retry.Sleep(ctx, time.Until(startTime)); err != nil {
			return struct{}{}, err
		}
		evidence.mutex.Lock()
		evidence.probeCount++
		evidence.lastProbeTime = time.Now()
		evidence.mutex.Unlock()
		_, err := s.fetchTile(ctx, caches.TileKey(evidence.knownTile.Load()), s.client.GetLatest)
		return struct{}{}, err
	})
	return err
}
