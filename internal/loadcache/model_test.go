package loadcache_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/overland-engine/overland/internal/loadcache"
)

var errLoadFailed = errors.New("load failed")

// In these tests a value is its own size in bytes.
func getSize(value int64) int64 { return value }

type modelEntry struct {
	key   int
	value int64
}

// model is a naive LRU cache. Its entries are ordered oldest first.
type model struct {
	entries []modelEntry
	limit   int64
}

func (m *model) countBytes() (byteCount int64) {
	for _, entry := range m.entries {
		byteCount += entry.value + loadcache.EntryOverheadBytes
	}
	return byteCount
}

func (m *model) removeFunc(matches func(int) bool) {
	m.entries = slices.DeleteFunc(m.entries, func(entry modelEntry) bool { return matches(entry.key) })
}

func (m *model) setLimit(limit int64) {
	m.limit = limit
	for len(m.entries) > 0 && m.countBytes() > limit {
		m.entries = m.entries[1:]
	}
}

func (m *model) add(key int, value int64) {
	m.removeFunc(func(other int) bool { return other == key })
	if value+loadcache.EntryOverheadBytes <= m.limit {
		m.entries = append(m.entries, modelEntry{key, value})
		m.setLimit(m.limit)
	}
}

func (m *model) get(key int) (int64, bool) {
	for _, entry := range m.entries {
		if entry.key == key {
			m.add(key, entry.value)
			return entry.value, true
		}
	}
	return 0, false
}

func TestRandomOperationsMatchTheModel(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		cache := loadcache.New[int](4000, getSize)
		reference := model{limit: 4000}
		for step := range 500 {
			key := random.IntN(12)
			value := 64 * random.Int64N(16)
			switch operation := random.IntN(20); {
			case operation < 4:
				cache.Add(key, value)
				reference.add(key, value)
			case operation < 8:
				actual, found := cache.Get(key)
				if expected, isCached := reference.get(key); actual != expected || found != isCached {
					t.Fatalf("seed %d, step %d: Get(%d) = %d, %v, expected %d, %v", seed, step, key, actual, found, expected, isCached)
				}
			case operation < 17:
				var loadErr, expectedErr error
				if operation < 10 {
					loadErr = errLoadFailed
				}
				expected, isCached := reference.get(key)
				if !isCached {
					expected, expectedErr = value, loadErr
					if loadErr == nil {
						reference.add(key, value)
					}
				}
				wasLoaded := false
				actual, err := cache.GetOrLoad(t.Context(), key, func(context.Context, int) (int64, error) {
					wasLoaded = true
					return value, loadErr
				})
				if actual != expected || !errors.Is(err, expectedErr) || wasLoaded == isCached {
					t.Fatalf("seed %d, step %d: GetOrLoad(%d) = %d, %v with wasLoaded = %v, expected %d, %v", seed, step, key, actual, err, wasLoaded, expected, expectedErr)
				}
			case operation == 17:
				cache.Remove(key)
				reference.removeFunc(func(other int) bool { return other == key })
			case operation == 18:
				matches := func(other int) bool { return other%3 == key%3 }
				cache.RemoveFunc(matches)
				reference.removeFunc(matches)
			default:
				limit := 64 * (random.Int64N(100) - 5)
				cache.SetLimit(limit)
				reference.setLimit(limit)
			}
			if actual, expected := cache.Bytes(), reference.countBytes(); actual != expected {
				t.Fatalf("seed %d, step %d: Bytes = %d, expected %d", seed, step, actual, expected)
			}
		}
	}
}

func TestConcurrentOperationsReturnTheValueOfTheKeyWithinTheLimit(t *testing.T) {
	const limit = 1000
	cache := loadcache.New[int](limit, getSize)
	load := func(ctx context.Context, key int) (int64, error) { return int64(key), ctx.Err() }
	var workers sync.WaitGroup
	for seed := range uint64(8) {
		workers.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 1000 {
				key := random.IntN(16)
				switch random.IntN(8) {
				case 0:
					cache.RemoveFunc(func(other int) bool { return other < key })
				case 1:
					cache.SetLimit(random.Int64N(limit))
				case 2:
					ctx, cancel := context.WithCancel(t.Context())
					workers.Go(cancel)
					if value, err := cache.GetOrLoad(ctx, key, load); err == nil && value != int64(key) {
						t.Errorf("cancelled GetOrLoad(%d) = %d", key, value)
					}
				default:
					if value, err := cache.GetOrLoad(t.Context(), key, load); err != nil || value != int64(key) {
						t.Errorf("GetOrLoad(%d) = %d, %v", key, value, err)
					}
				}
				if byteCount := cache.Bytes(); byteCount > limit {
					t.Errorf("Bytes = %d, expected at most %d", byteCount, limit)
				}
			}
		})
	}
	workers.Wait()
}
