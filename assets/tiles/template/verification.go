package template

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/retry"
)

const (
	// maxLoggedAbsences bounds the log. It equals the most tiles that a bake requests.
	maxLoggedAbsences = 1 << 21
	// verificationDelay is how long a 403 or an empty 200 must persist for a bake to omit the tile.
	verificationDelay       = 3 * time.Second
	verificationConcurrency = 16
)

// absenceLog records the tiles that a store has reported absent to bakes and queries.
type absenceLog struct {
	mutex sync.Mutex
	keys  map[caches.TileKey]struct{}
	// lastAmbiguousTime is when a 403 or an empty 200 was last taken for absence without a delay.
	lastAmbiguousTime time.Time
}

func (l *absenceLog) add(key caches.TileKey, isAmbiguous bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.keys == nil {
		l.keys = map[caches.TileKey]struct{}{}
	}
	if len(l.keys) < maxLoggedAbsences {
		l.keys[key] = struct{}{}
	}
	if isAmbiguous {
		l.lastAmbiguousTime = time.Now()
	}
}

// VerifyAbsences implements [assets.AbsenceVerifier]. One pass at the end of a bake replaces a delay for each tile.
func (s *Store) VerifyAbsences(ctx context.Context) error {
	s.absences.mutex.Lock()
	keys, startTime := slices.Sorted(maps.Keys(s.absences.keys)), s.absences.lastAmbiguousTime.Add(verificationDelay)
	s.absences.mutex.Unlock()
	if len(keys) == 0 || s.evidence.knownTile.Load() == 0 {
		return nil
	}
	if err := retry.Sleep(ctx, time.Until(startTime)); err != nil {
		return err
	}
	_, err := retry.For(ctx, retry.Baking, func() (struct{}, error) {
		err := s.probeKnownTile(ctx)
		if errors.Is(err, assets.ErrAbsent) {
			err = &assets.TryAgainError{Err: errors.New("the server no longer has a previously served tile")}
		}
		return struct{}{}, err
	})
	if err != nil {
		return retry.Name(s.label(), err)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(verificationConcurrency)
	for _, key := range keys {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error { return s.verifyAbsence(ctx, key) })
	}
	return group.Wait()
}

func (s *Store) verifyAbsence(ctx context.Context, key caches.TileKey) error {
	isServed, err := retry.For(ctx, retry.Baking, func() (bool, error) {
		_, err := s.fetchTile(ctx, key, s.client.GetLatest)
		if isAmbiguous(err) || errors.Is(err, assets.ErrAbsent) {
			return false, nil
		}
		return err == nil, err
	})
	if isServed {
		return fmt.Errorf("%s: %w", s.TileName(key), assets.ErrFalseAbsence)
	}
	return retry.Name(s.TileName(key), err)
}
