package systems_test

import (
	"context"
	"testing"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
)

// sizeKind is an asset kind whose data is its own size in bytes.
type sizeKind[K systems.AssetKey] struct {
	keys []K
	read func(K) (int64, error)
}

func (k *sizeKind[K]) RequireAssets(set *systems.AssetSet[K, int64], viewers []*systems.ViewerState) {
	for _, viewer := range viewers {
		for index, key := range k.keys {
			set.RequireFor(viewer, key, 10/float32(index+1))
		}
	}
}

func (k *sizeKind[K]) PrepareLoad(key K) systems.AssetLoad[int64] {
	return systems.AssetLoad[int64]{Read: func(context.Context) (int64, error) { return k.read(key) }}
}

func (k *sizeKind[K]) MeasureBytes(byteCount int64) int64 { return byteCount }

func pinEntity(r *fixture, entity ecs.Entity) {
	pins := generic.NewMap1[components.Pinned](r.schedule.World())
	if tags := generic.NewMap[components.Pinned](r.schedule.World()); !tags.Has(entity) {
		pins.Add(entity)
	}
}

func TestAKindThatRetriesNotFoundAssetsSettles(t *testing.T) {
	r := newFixture(t, testworld.Level(8192), systems.Options{})
	kind := &sizeKind[string]{keys: []string{"a"}, read: func(string) (int64, error) { return 0, assets.ErrAbsent }}
	r.AddAssetKind(kind, systems.AssetKindOptions{RetryNotFound: true})
	r.run(1000)
	if progress := r.Progress(r.viewer); !progress.Settled {
		t.Errorf("progress = %+v, expected Settled", progress)
	}
}

func TestARefusedReloadIsNotSharp(t *testing.T) {
	r := newFixture(t, testworld.Level(8192), systems.Options{Budget: 64 << 20})
	byteCount := int64(1000)
	kind := &sizeKind[string]{keys: []string{"a"}, read: func(string) (int64, error) { return byteCount, nil }}
	set := r.AddAssetKind(kind, systems.AssetKindOptions{})
	r.waitUntilIdle()
	byteCount = 100 << 20
	set.Invalidate("a")
	r.waitUntilIdle()
	if data, _ := set.Get("a"); r.Progress(r.viewer).Sharp {
		t.Errorf("Sharp with outdated data %d; reports %q", data, r.reports)
	}
}

type offeringKind struct {
	sizeKind[string]
	set *systems.AssetSet[string, int64]
}

func (k *offeringKind) Store(key string, data int64) (int64, error) {
	if key == "a" {
		k.set.Offer("by-product", data)
	}
	return data, nil
}
func (k *offeringKind) Remove(string) {}

func TestAnOfferFromStoreStaysWithinTheBudget(t *testing.T) {
	r := newFixture(t, testworld.Level(8192), systems.Options{Budget: 64 << 20})
	*component[components.Viewer](r, r.viewer) = components.Viewer{Lens: components.NoCamera, Distance: 50}
	kind := &offeringKind{sizeKind: sizeKind[string]{keys: []string{"a"}, read: func(string) (int64, error) { return 35 << 20, nil }}}
	kind.set = r.AddAssetKind(kind, systems.AssetKindOptions{})
	r.run(50)
	if stats := r.Stats(); stats.PeakBytes > stats.Budget {
		t.Errorf("PeakBytes = %d, Budget = %d", stats.PeakBytes, stats.Budget)
	}
}

type activatingKind struct {
	sizeKind[uint64]
	activate, deactivate func(ecs.Entity, uint64)
}

func (k *activatingKind) Activate(entity ecs.Entity, key uint64, _ int64) {
	if k.activate != nil {
		k.activate(entity, key)
	}
}

func (k *activatingKind) Deactivate(entity ecs.Entity, key uint64, _ int64) {
	if k.deactivate != nil {
		k.deactivate(entity, key)
	}
}

func newActivatingKind(r *fixture) (*activatingKind, *systems.AssetSet[uint64, int64]) {
	kind := &activatingKind{sizeKind: sizeKind[uint64]{keys: []uint64{1, 2}, read: func(uint64) (int64, error) { return 100, nil }}}
	return kind, r.AddAssetKind(kind, systems.AssetKindOptions{EvictionDelayTicks: 2})
}

func TestActivateGetsALiveEntity(t *testing.T) {
	r := newFixture(t, testworld.Level(8192), systems.Options{})
	kind, set := newActivatingKind(r)
	kind.activate = func(entity ecs.Entity, key uint64) {
		if !r.schedule.World().Alive(entity) {
			t.Errorf("Activate got a dead entity for key %d", key)
		}
		if other, found := set.GetEntity(2); found && key == 1 {
			r.schedule.World().RemoveEntity(other)
		}
	}
	r.waitUntilSharp()
}

func TestAPinAddedInDeactivateHolds(t *testing.T) {
	r := newFixture(t, testworld.Level(8192), systems.Options{})
	kind, set := newActivatingKind(r)
	r.waitUntilIdle()
	var pinnedKey uint64
	kind.deactivate = func(_ ecs.Entity, key uint64) {
		if other, found := set.GetEntity(3 - key); found && pinnedKey == 0 {
			pinnedKey = 3 - key
			pinEntity(r, other)
		}
	}
	kind.keys = nil
	r.run(20)
	if _, residency := set.Get(pinnedKey); residency != components.Resident {
		t.Errorf("pinned key %d is %v", pinnedKey, residency)
	}
}

func TestDeactivateMayDespawnItsOwnEntity(t *testing.T) {
	r := newFixture(t, testworld.Level(8192), systems.Options{})
	kind, set := newActivatingKind(r)
	kind.deactivate = func(entity ecs.Entity, _ uint64) {
		if r.schedule.World().Alive(entity) {
			r.schedule.World().RemoveEntity(entity)
		}
	}
	r.waitUntilIdle()
	kind.keys = nil
	r.run(20)
	kind.keys = []uint64{1, 2}
	r.run(20)
	if data, residency := set.Get(1); data != 100 || residency != components.Resident {
		t.Errorf("on a revisit the asset is %v with data %d, expected resident with 100", residency, data)
	}
}

func TestCloseFromACallbackTakesEffectAfterTheSystem(t *testing.T) {
	for _, name := range []string{"open-in-poll", "open-in-stream", "close"} {
		t.Run(name, func(t *testing.T) {
			r := newFixture(t, testworld.Level(8192), systems.Options{})
			r.skipsAudit = true
			isArmed, depth := name == "open-in-poll", 0
			defer func() { isArmed = false }()
			systems.AddKind(r.Engine, systems.CellKind[int]{
				Name: "a", Side: 300, Reach: 200,
				Load:  func(context.Context, caches.TileKey) (int, error) { return 1, nil },
				Bytes: func(int) int64 { return 1 },
				Open: func(caches.TileKey, int) {
					if isArmed && name != "close" {
						r.Close()
					}
				},
				Close: func(caches.TileKey, int) {
					if isArmed && name == "close" {
						if depth++; depth > 1000 {
							panic("recursion depth exceeds 1000")
						}
						r.Close()
						depth--
					}
				},
			})
			r.run(50)
			r.moveTo(500, 500)
			isArmed = name == "close"
			r.run(200)
			isArmed = true
			r.moveTo(4096, 4096)
			r.run(5)
			r.expectNothingLeft(1)
			if loadCount := r.Stats().Loading; loadCount != 0 {
				t.Errorf("Loading = %d after Close, expected 0", loadCount)
			}
		})
	}
}

type reservingKind struct{ sizeKind[string] }

func (k *reservingKind) PrepareLoad(key string) systems.AssetLoad[int64] {
	load := k.sizeKind.PrepareLoad(key)
	load.ReservedBytes = 1 << 30
	return load
}

func TestAReservationFarAboveTheBudgetIsRefused(t *testing.T) {
	r := newFixture(t, testworld.Level(8192), systems.Options{Budget: 32 << 20})
	readCount := 0
	r.AddAssetKind(&reservingKind{sizeKind[string]{keys: []string{"a"}, read: func(string) (int64, error) {
		readCount++
		return 1 << 30, nil
	}}}, systems.AssetKindOptions{})
	r.run(50)
	if readCount != 0 {
		t.Errorf("read count = %d with ReservedBytes = 1 GiB; PeakBytes = %d", readCount, r.Stats().PeakBytes)
	}
}

// handleKind is an AssetStore and AssetCache that retains a handle of size 0 in place of its data.
type handleKind struct {
	sizeKind[string]
	cached map[string]int64
}

func (k *handleKind) Store(string, int64) (int64, error) { return 0, nil }
func (k *handleKind) Remove(string)                      {}
func (k *handleKind) CacheAsset(key string, data int64)  { k.cached[key] = data }
func (k *handleKind) RestoreAsset(key string) (int64, bool) {
	data, found := k.cached[key]
	delete(k.cached, key)
	return data, found
}
func (k *handleKind) RemoveCachedAssets(func(string) bool) { clear(k.cached) }
func (k *handleKind) SetCacheLimit(int64)                  {}
func (k *handleKind) GetCachedBytes() int64                { return int64(len(k.cached)) << 20 }

func TestARestoredAssetKeepsItsCharge(t *testing.T) {
	r := newFixture(t, testworld.Level(8192), systems.Options{})
	r.skipsAudit = true
	kind := &handleKind{sizeKind[string]{keys: []string{"a"}, read: func(string) (int64, error) { return 1 << 20, nil }}, map[string]int64{}}
	r.AddAssetKind(kind, systems.AssetKindOptions{EvictionDelayTicks: 1})
	r.waitUntilIdle()
	expectedBytes := r.Stats().Cells.Bytes
	kind.keys = nil
	r.run(5)
	kind.keys = []string{"a"}
	r.run(5)
	if byteCount := r.Stats().Cells.Bytes; byteCount != expectedBytes {
		t.Errorf("charge after a revisit = %d, expected %d", byteCount, expectedBytes)
	}
}

func TestEssentialAssetsThatLeaveNoMemoryForTheAtlasAreReported(t *testing.T) {
	r := newFixture(t, village(), systems.Options{Budget: 32 << 20})
	*component[components.Viewer](r, r.viewer) = components.Viewer{Lens: components.NoCamera, Distance: 50}
	kind := &sizeKind[uint64]{read: func(uint64) (int64, error) { return 1 << 20, nil }}
	for key := range 18 {
		kind.keys = append(kind.keys, uint64(key))
	}
	r.AddAssetKind(kind, systems.AssetKindOptions{Essential: true})
	r.waitUntilIdle()
	*component[components.Viewer](r, r.viewer) = smallCamera
	r.holesAllowed = true // ground with no tile is drawn grey, which the probe counts as a hole
	r.waitUntilIdle()
	r.expectReports("no memory for the tile atlas")
	kind.keys = nil
	r.waitUntilSharp()
}
