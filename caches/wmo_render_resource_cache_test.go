package caches_test

import (
	"maps"
	"reflect"
	"runtime"
	"testing"
	"weak"

	"pgregory.net/rapid"

	"github.com/overland-engine/overland/caches"
)

type pathState int

const (
	absent pathState = iota
	pending
	cached
	missing
)

var sortedPaths = []string{"", "arch", "barn", "keep", "mill"}

// wmoModel does what a WMORenderResourceCache should, with one map, and compares the two.
type wmoModel struct {
	cache *caches.WMORenderResourceCache[*asset]
	paths map[string]pathRecord
}

type pathRecord struct {
	state     pathState
	cachePath string
	resource  *asset
	bytes     int64
}

// change makes one of the calls that move a path from one state to another.
func (m *wmoModel) change(t *rapid.T) {
	path, resource := rapid.SampledFrom(sortedPaths).Draw(t, "path"), assetOrNone.Draw(t, "resource")
	cachePath := rapid.SampledFrom([]string{"a.bin", "b.bin", ""}).Draw(t, "cachePath")
	expect := func(call string, got, allowed bool, from pathState, to pathRecord) {
		equal(t, call, got, allowed && path != "" && m.paths[path].state == from)
		if got {
			m.paths[path] = to
		}
	}
	stored := pathRecord{state: cached, resource: resource}
	if resource != nil {
		stored.bytes = resource.size
		defer func() { resource.size += 1000 }() // The cache must not read it again.
	}
	switch rapid.IntRange(0, 7).Draw(t, "call") {
	case 0, 7:
		request := pathRecord{state: pending, cachePath: cachePath}
		expect("RememberRequest", m.cache.RememberRequest(path, cachePath), cachePath != "", absent, request)
	case 1:
		expect("CompleteRequestWithResource", m.cache.CompleteRequestWithResource(path, resource), resource != nil, pending, stored)
	case 2:
		expect("CompleteRequestAsMissing", m.cache.CompleteRequestAsMissing(path), true, pending, pathRecord{state: missing})
	case 3:
		expect("Replace", m.cache.Replace(path, resource), resource != nil, cached, stored)
	case 4:
		expect("CancelRequest", m.cache.CancelRequest(path), true, pending, pathRecord{})
	case 5:
		expect("Evict", m.cache.Evict(path), true, cached, pathRecord{})
	case 6:
		expect("ForgetMissing", m.cache.ForgetMissing(path), true, missing, pathRecord{})
	}
}

func (m *wmoModel) check(t *rapid.T) {
	var bytes int64
	in, requests := [4][]string{{}, {}, {}, {}}, map[string]string{}
	for _, path := range sortedPaths {
		want := m.paths[path]
		resource, ok := m.cache.ResourceFor(path)
		equal(t, "ResourceFor", [2]any{resource, ok}, [2]any{want.resource, want.state == cached})
		equal(t, "ContainsResource", m.cache.ContainsResource(path), want.state == cached)
		equal(t, "IsMissing", m.cache.IsMissing(path), want.state == missing)
		equal(t, "HasRequest", m.cache.HasRequest(path), want.state == pending)
		in[want.state] = append(in[want.state], path)
		bytes += want.bytes
		if want.state == pending {
			requests[path] = want.cachePath
		}
	}
	equal(t, "Bytes", m.cache.Bytes(), bytes)
	equal(t, "Len", m.cache.Len(), len(in[cached]))
	equal(t, "PendingRequestCount", m.cache.PendingRequestCount(), len(in[pending]))
	if got := m.cache.RequestPathsSnapshot(); !maps.Equal(got, requests) {
		t.Fatalf("requests = %v, want %v", got, requests)
	}
	want := caches.WMOSnapshot{Cached: in[cached], Missing: in[missing], Pending: in[pending]}
	if got := m.cache.DiagnosticSnapshot(); !reflect.DeepEqual(got, want) {
		t.Fatalf("snapshot = %v, want %v", got, want)
	}
}

func TestWMOCacheAgreesWithAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &wmoModel{cache: caches.NewWMORenderResourceCache[*asset](), paths: map[string]pathRecord{}}
		t.Repeat(map[string]func(*rapid.T){
			"": m.check,
			"changes": func(t *rapid.T) {
				for range 10 {
					m.change(t)
				}
			},
			"clear": func(t *rapid.T) {
				switch rapid.IntRange(0, 7).Draw(t, "what") {
				case 3:
					m.cache.ClearTransientState()
					maps.DeleteFunc(m.paths, func(_ string, r pathRecord) bool { return r.state != cached })
				case 4:
					m.cache.ClearAll()
					clear(m.paths)
				}
			},
		})
	})
}

func TestWMOCacheDrainsAndDropsReferences(t *testing.T) {
	cache, model := caches.NewWMORenderResourceCache[*asset](), &asset{}
	for _, path := range sortedPaths {
		cache.RememberRequest(path, "baked")
	}
	for path := range cache.RequestPathsSnapshot() {
		cache.CompleteRequestWithResource(path, model)
	}
	equal(t, "Len after draining", cache.Len(), 4)
	watched := weak.Make(model)
	cache.ClearAll()
	runtime.GC()
	equal(t, "model after collection", watched.Value(), nil)
	equal(t, "Len after ClearAll", cache.Len(), 0)
}

func TestWMOCacheDoesNotAllocateWithoutANewPath(t *testing.T) {
	var requested []*caches.WMORenderResourceCache[*asset]
	for range 2 {
		cache := caches.NewWMORenderResourceCache[*asset]()
		for _, path := range sortedPaths {
			cache.RememberRequest(path, "baked")
		}
		requested = append(requested, cache)
	}
	model := &asset{size: 1}
	mustNotAllocate(t, func() {
		cache := requested[0]
		requested = requested[1:]
		cache.RememberRequest("keep", "baked")
		cache.CompleteRequestWithResource("keep", model)
		cache.ResourceFor("keep")
		cache.Replace("keep", model)
		cache.Evict("keep")
		cache.CompleteRequestAsMissing("barn")
		cache.ForgetMissing("barn")
		cache.CancelRequest("mill")
		cache.ClearAll()
	})
}
