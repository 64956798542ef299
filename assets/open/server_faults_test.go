package open_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/internal/testing/tiletest"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/executor"
)

// badResponse writes something other than the file, whose content is data.
type badResponse struct {
	write func(w http.ResponseWriter, data []byte)
	// cause is a part of the message that reports it.
	cause string
}

var badResponses = map[string]badResponse{
	"HTML":      {func(w http.ResponseWriter, _ []byte) { _, _ = io.WriteString(w, "<!DOCTYPE html><p>Log in") }, "HTML"},
	"empty":     {func(http.ResponseWriter, []byte) {}, "empty body"},
	"truncated": {func(w http.ResponseWriter, data []byte) { _, _ = w.Write(data[:len(data)/2]) }, "cut short"},
	"403":       {func(w http.ResponseWriter, _ []byte) { w.WriteHeader(http.StatusForbidden) }, "403"},
	"404":       {func(w http.ResponseWriter, _ []byte) { w.WriteHeader(http.StatusNotFound) }, "404"},
}

// fastClock is an executor whose clock advances by a fixed step in each tick, so that backoff takes no real time.
type fastClock struct {
	executor.Pool
	now time.Time
}

func (c *fastClock) Now() time.Time { return c.now }

// nullDevice accepts every upload.
type nullDevice struct{ systems.Device }

func (nullDevice) AddPage(systems.Page) error               { return nil }
func (nullDevice) RemovePages()                             {}
func (nullDevice) WriteTile(int, *assets.ImageTile) error   { return nil }
func (nullDevice) AddTexture(uint64, *assets.Texture) error { return nil }
func (nullDevice) RemoveTexture(uint64)                     {}

// runningGame is an engine with one camera.
type runningGame struct {
	*systems.Engine
	t        *testing.T
	schedule *ecs.Schedule
	clock    *fastClock
	camera   ecs.Entity
	reports  []error
}

func startGame(t *testing.T, world *assets.World) *runningGame {
	t.Helper()
	g := &runningGame{t: t, schedule: ecs.NewSchedule(), clock: &fastClock{now: time.Unix(1, 0)}}
	var err error
	g.Engine, err = systems.Install(g.schedule, world, systems.Options{
		Device: nullDevice{}, Executor: g.clock, Report: func(err error) { g.reports = append(g.reports, err) },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	return g
}

func (g *runningGame) addCamera() {
	info := g.Info()
	g.camera = g.AddViewer(components.Viewer{Width: 320, Height: 240}, components.Transform{Position: [3]float64{info.StartX, info.MaxHeight + 5, info.StartZ}})
}

func (g *runningGame) tickUntil(description string, isDone func() bool) {
	g.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		g.clock.now = g.clock.now.Add(20 * time.Millisecond)
		if g.schedule.Tick(); isDone() {
			return
		}
	}
	g.t.Fatalf("timeout before %s: progress = %+v, reports = %v", description, g.Progress(g.camera), g.reports)
}

func (g *runningGame) isSharp() bool { return g.Progress(g.camera).Sharp }

func (g *runningGame) getStartHeight() float64 {
	return g.Ground(g.Info().StartX, g.Info().StartZ).Height
}

func expectMessage(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil || strings.Contains(err.Error(), "secret") {
		t.Fatalf("error = %v; expected one with %q and no key", err, parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("error = %q; expected %q in it", err, part)
		}
	}
}

// newLevelSource returns level ground with imagery and one textured model, all of which depend on height.
func newLevelSource(size float64, height uint8) *testworld.Source {
	source := testworld.New(size, 1, float64(height), float64(height), func(_, _ float64) float64 { return float64(height) })
	source.Colour = func(caches.TileKey, float64, float64) [4]uint8 { return [4]uint8{height, 9, 9, 255} }
	path := fmt.Sprint("house", height)
	source.Baked[path] = testworld.Textured(4, [4]uint8{height, 0, 255, 255})
	source.Place(uint64(height), path, testworld.House, assets.Transform{Position: [3]float64{source.StartX, float64(height), source.StartZ - 20}})
	return source
}

func bakePack(t *testing.T, source *testworld.Source, directory string, prune bool) {
	t.Helper()
	if err := bake.Write(t.Context(), source.World(), directory, bake.Options{Prune: prune}); err != nil {
		t.Fatal(err)
	}
}

// servePack serves directory with a lifetime of an hour, unless intercept writes the response and returns true.
func servePack(t *testing.T, directory string, intercept func(w http.ResponseWriter, name string, data []byte) bool) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/secret/")
		data, _ := os.ReadFile(filepath.Join(directory, name))
		w.Header().Set("Cache-Control", "max-age=3600")
		if intercept == nil || !intercept(w, name, data) {
			http.ServeFile(w, r, filepath.Join(directory, name))
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/secret/"
}

// newCacheDirectory is t.TempDir, but tolerates a write during cleanup: Engine.Close does not wait for loads.
func newCacheDirectory(t *testing.T) string {
	directory, err := os.MkdirTemp("", "overland-cache-") //nolint:usetesting // see above
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(directory) })
	return directory
}

func openSource(t *testing.T, source, cacheDirectory string, keys manifest.Terrain) (*assets.World, error) {
	world, err := open.World(t.Context(), source, open.Options{CacheDir: cacheDirectory, Terrain: keys})
	if err == nil {
		t.Cleanup(func() { _ = world.Close() })
	}
	return world, err
}

func mustOpenSource(t *testing.T, source, cacheDirectory string, keys manifest.Terrain) *assets.World {
	t.Helper()
	world, err := openSource(t, source, cacheDirectory, keys)
	if err != nil {
		t.Fatal(err)
	}
	return world
}

// runConcurrently runs a subtest for each case at once, whatever the -parallel flag, because they mostly sleep.
func runConcurrently[T any](t *testing.T, cases map[string]T, test func(*testing.T, T)) {
	var group sync.WaitGroup
	for name, value := range cases {
		group.Go(func() { t.Run(name, func(t *testing.T) { test(t, value) }) })
	}
	group.Wait()
}

func TestPackRecoversFromEveryBadResponseForEveryKindOfFile(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	bakePack(t, newLevelSource(128, 10), directory, false)
	runConcurrently(t, badResponses, func(t *testing.T, response badResponse) {
		for _, kind := range []string{"index", "terrain", "imagery", "cells", "models", "textures"} {
			var isRestored atomic.Bool
			address := servePack(t, directory, func(w http.ResponseWriter, name string, data []byte) bool {
				isAffected := strings.HasPrefix(name, kind) && !isRestored.Load()
				if isAffected {
					response.write(w, data)
				}
				return isAffected
			})
			g := startGame(t, mustOpenSource(t, address, newCacheDirectory(t), manifest.Terrain{}))
			g.addCamera()
			g.tickUntil("the view settled without "+kind, func() bool { return len(g.reports) > 0 && g.Progress(g.camera).Settled })
			expectMessage(t, g.reports[0], "/…/"+kind+"/", response.cause)
			_, isTransient := errors.AsType[*assets.TryAgainError](g.reports[0])
			if g.isSharp() || isTransient || strings.Contains(g.reports[0].Error(), "bake") || errors.Is(g.reports[0], assets.ErrAbsent) {
				t.Errorf("%s: progress = %+v, report = %q", kind, g.Progress(g.camera), g.reports[0])
			}
			isRestored.Store(true)
			g.tickUntil("recovery of "+kind, g.isSharp)
			if _, found := g.Placement(10); !found || g.getStartHeight() != 10 {
				t.Errorf("%s: placement found = %v, height = %g; expected true and 10", kind, found, g.getStartHeight())
			}
			g.Close()
		}
	})
}

func TestShortPackOutageIsNotReported(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	bakePack(t, newLevelSource(128, 10), directory, false)
	runConcurrently(t, badResponses, func(t *testing.T, response badResponse) {
		var requested sync.Map
		address := servePack(t, directory, func(w http.ResponseWriter, name string, data []byte) bool {
			_, isRepeated := requested.LoadOrStore(name, true)
			if !isRepeated {
				response.write(w, data)
			}
			return !isRepeated
		})
		g := startGame(t, mustOpenSource(t, address, newCacheDirectory(t), manifest.Terrain{}))
		g.addCamera()
		if g.tickUntil("recovery", g.isSharp); len(g.reports) > 0 {
			t.Errorf("reports = %v; expected none", g.reports)
		}

		requested.Clear()
		copyDirectory := t.TempDir()
		if err := bake.Write(t.Context(), mustOpenSource(t, address, newCacheDirectory(t), manifest.Terrain{}), copyDirectory, bake.Options{}); err != nil {
			t.Fatal(err)
		}
		if !maps.Equal(packtest.Files(t, copyDirectory), packtest.Files(t, directory)) {
			t.Error("the pack that was baked from the server differs from the original")
		}
	})
}

func TestMissingLocalPackFileIsReported(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"index", "terrain", "imagery", "cells", "models", "textures"} {
		directory := t.TempDir()
		bakePack(t, newLevelSource(128, 10), directory, false)
		if err := os.RemoveAll(filepath.Join(directory, kind)); err != nil {
			t.Fatal(err)
		}
		g := startGame(t, mustOpenSource(t, directory, newCacheDirectory(t), manifest.Terrain{}))
		g.addCamera()
		g.tickUntil("a report", func() bool { return len(g.reports) > 0 })
		expectMessage(t, g.reports[0], "/"+kind+"/")
	}
}

func TestLongRetryAfterIsReportedAtOnce(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	bakePack(t, newLevelSource(128, 10), directory, false)
	for _, retryAfter := range []string{"3600", "Sat, 01 Jan 2000 01:00:00 GMT"} {
		var isLimited atomic.Bool
		limit := func(w http.ResponseWriter) bool {
			if !isLimited.Load() {
				return false
			}
			w.Header().Set("Date", "Sat, 01 Jan 2000 00:00:00 GMT")
			w.Header().Set("Retry-After", retryAfter)
			w.WriteHeader(http.StatusTooManyRequests)
			return true
		}
		packURL := servePack(t, directory, func(w http.ResponseWriter, _ string, _ []byte) bool { return limit(w) })
		template := sparseHills().Serve(t, tiles.XYZ, func(w http.ResponseWriter, _ caches.TileKey, _ int) bool { return limit(w) }).Template
		for source, keys := range map[string]manifest.Terrain{packURL: {}, template: sparseKeys} {
			isLimited.Store(false)
			streamed, baked := mustOpenSource(t, source, newCacheDirectory(t), keys), mustOpenSource(t, source, newCacheDirectory(t), keys)
			isLimited.Store(true)
			_, err := openSource(t, source, newCacheDirectory(t), keys)
			expectMessage(t, err, "429", "3600 seconds")
			expectMessage(t, bake.Write(t.Context(), baked, t.TempDir(), bake.Options{}), "429", "3600 seconds")

			g := startGame(t, streamed)
			g.addCamera()
			g.tickUntil("a failure", func() bool { return g.Stats().Loads.Failed > 0 })
			if len(g.reports) != 1 {
				t.Fatalf("reports after the first failure = %v; expected one", g.reports)
			}
			expectMessage(t, g.reports[0], "429", "3600 seconds")
		}
	}
}

func TestCachedPackHeaderIsRevalidated(t *testing.T) {
	t.Parallel()
	directory, cacheDirectory := t.TempDir(), t.TempDir()
	address := servePack(t, directory, nil)
	for _, height := range []uint8{10, 20} {
		bakePack(t, newLevelSource(128, height), directory, true)
		actual, _, err := mustOpenSource(t, address, cacheDirectory, manifest.Terrain{}).HeightAt(t.Context(), 64, 64)
		if actual != float64(height) {
			t.Errorf("height = %g, %v; expected %d", actual, err, height)
		}
	}
}

func TestRunningGameSwitchesToARebakedPack(t *testing.T) {
	t.Parallel()
	for _, isRemote := range []bool{false, true} {
		directory := t.TempDir()
		source := directory
		if isRemote {
			source = servePack(t, directory, nil)
		}
		bakePack(t, newLevelSource(128, 10), directory, false)
		baked := mustOpenSource(t, source, newCacheDirectory(t), manifest.Terrain{})
		g := startGame(t, mustOpenSource(t, source, newCacheDirectory(t), manifest.Terrain{}))
		// This viewer loads the ground and the placement of the first pack, but not its imagery.
		g.camera = g.AddViewer(components.Viewer{Lens: components.NoCamera, Distance: 100}, components.Transform{Position: [3]float64{64, 10, 64}})
		g.tickUntil("the first pack loaded", g.isSharp)

		bakePack(t, newLevelSource(128, 20), directory, false)
		bakePack(t, newLevelSource(128, 30), directory, false)
		g.addCamera()
		g.tickUntil("the third pack loaded", func() bool {
			_, hasOld := g.Placement(10)
			_, hasNew := g.Placement(30)
			return g.isSharp() && hasNew && !hasOld && g.getStartHeight() == 30
		})
		// On the fast clock, the interval between two checks of a server's header is long enough for a report.
		if g.Info().MaxHeight != 30 || len(g.reports) > 0 && !isRemote {
			t.Errorf("isRemote = %v: MaxHeight = %g, reports = %v; expected 30 and none", isRemote, g.Info().MaxHeight, g.reports)
		}
		// A bake has no engine, and must not mix two versions.
		expectMessage(t, bake.Write(t.Context(), baked, t.TempDir(), bake.Options{}), "overland.pack", "baked again")
	}
}

func TestRebakedPackWithAnotherLayoutIsReported(t *testing.T) {
	t.Parallel()
	deeper := newLevelSource(128, 20)
	deeper.TerrainZoom = 2
	for change, source := range map[string]*testworld.Source{
		"extent changed from (x 0 to 128, z 0 to 128) to (x 0 to 256, z 0 to 256)": newLevelSource(256, 20),
		"terrain zoom changed from (1) to (2)":                                     deeper,
	} {
		directory := t.TempDir()
		bakePack(t, newLevelSource(128, 10), directory, false)
		games := []*runningGame{
			startGame(t, mustOpenSource(t, directory, newCacheDirectory(t), manifest.Terrain{})),
			startGame(t, mustOpenSource(t, servePack(t, directory, nil), newCacheDirectory(t), manifest.Terrain{})),
		}
		bakePack(t, source, directory, true)
		for _, g := range games {
			g.addCamera()
			g.tickUntil("a report", func() bool { return len(g.reports) > 0 })
			expectMessage(t, g.reports[0], "overland.pack", change, "open the world again")
		}
	}
}

var (
	// sparseHills has zooms 10 to 12 of the valley, without the two tiles of zoom 12 in its north-east corner.
	sparseHills = sync.OnceValue(func() tiletest.Files {
		files := tiletest.Paint(256, tiletest.Terrarium(tiletest.Hills(10)), tiletest.Under(valley, 10, 12)...)
		delete(files, caches.PackTileKey(12, 2179, 1432))
		delete(files, caches.PackTileKey(12, 2178, 1432))
		return files
	})
	sparseKeys = manifest.Terrain{Bounds: []float64{11.251, 47.28, 11.6, 47.515}, MaxZoom: new(12)}
)

// bakeTiles bakes sparseHills from a server with a fault, and returns the pack's files.
func bakeTiles(t *testing.T, fault tiletest.Fault) (map[string]string, error) {
	world, err := openSource(t, sparseHills().Serve(t, tiles.XYZ, fault).Template, newCacheDirectory(t), sparseKeys)
	if err != nil {
		return nil, err
	}
	world.Name = "hills" // The default has the server's port.
	directory := t.TempDir()
	err = bake.Write(t.Context(), world, directory, bake.Options{})
	return packtest.Files(t, directory), err
}

// respondIfAbsent returns a fault that gives status for every tile that sparseHills lacks.
func respondIfAbsent(status int) tiletest.Fault {
	return func(w http.ResponseWriter, key caches.TileKey, _ int) bool {
		if sparseHills()[key] == nil {
			w.WriteHeader(status)
		}
		return sparseHills()[key] == nil
	}
}

func TestTileBakeIsIndependentOfTransientFaultsAndOfTheAbsenceStatus(t *testing.T) {
	t.Parallel()
	expected, err := bakeTiles(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	faults := map[string]tiletest.Fault{}
	for _, status := range []int{http.StatusOK, http.StatusNoContent, http.StatusForbidden} {
		faults["absent is "+strconv.Itoa(status)] = respondIfAbsent(status)
	}
	for name, failureCount := range map[string]int{"empty": 4, "HTML": 2, "truncated": 2, "403": 1} {
		faults["transient "+name] = func(w http.ResponseWriter, key caches.TileKey, requestCount int) bool {
			isAffected := sparseHills()[key] != nil && requestCount <= failureCount
			if isAffected {
				badResponses[name].write(w, sparseHills()[key])
			}
			return isAffected
		}
	}
	var hasSent404 atomic.Bool
	faults["403 for some tiles after a 404"] = func(w http.ResponseWriter, key caches.TileKey, requestCount int) bool {
		if sparseHills()[key] == nil {
			hasSent404.Store(true)
			return false
		}
		isAffected := hasSent404.Load() && key.Zoom() == 12 && requestCount <= 4
		if isAffected {
			w.WriteHeader(http.StatusForbidden)
		}
		return isAffected
	}
	runConcurrently(t, faults, func(t *testing.T, fault tiletest.Fault) {
		if actual, err := bakeTiles(t, fault); err != nil || !maps.Equal(actual, expected) {
			t.Errorf("error = %v, or the pack differs from that of a server without the fault", err)
		}
	})
}

func TestStreamedTilesRecoverFromAnOutage(t *testing.T) {
	t.Parallel()
	responses := maps.Clone(badResponses)
	delete(responses, "404") // which means that a tile is absent
	runConcurrently(t, responses, func(t *testing.T, response badResponse) {
		var isFailing atomic.Bool
		server := sparseHills().Serve(t, tiles.XYZ, func(w http.ResponseWriter, key caches.TileKey, requestCount int) bool {
			if isFailing.Load() && sparseHills()[key] != nil {
				response.write(w, sparseHills()[key])
				return true
			}
			return respondIfAbsent(http.StatusForbidden)(w, key, requestCount)
		})
		world := mustOpenSource(t, server.Template, newCacheDirectory(t), sparseKeys)
		world.StartX, world.StartZ, _ = world.Geo.FromLonLat(innLon, innLat)
		isFailing.Store(true)
		g := startGame(t, world)
		g.camera = g.AddViewer(components.Viewer{Lens: components.NoCamera, Distance: 50}, components.Transform{Position: [3]float64{world.StartX, innHeight, world.StartZ}})
		if response.cause == "empty body" { // Each attempt takes 3 s of real time.
			g.tickUntil("a failure", func() bool { return g.Stats().Loads.Failed > 0 })
		} else {
			g.tickUntil("a report", func() bool { return len(g.reports) > 0 })
			expectMessage(t, g.reports[0], response.cause)
		}
		isFailing.Store(false)
		g.tickUntil("recovery", g.isSharp)
		if height := g.getStartHeight(); math.Abs(height-innHeight) > 0.02 {
			t.Errorf("height = %g; expected %g", height, innHeight)
		}
	})
}

func TestExpiredKeyIsAnErrorEvenWithCachedTiles(t *testing.T) {
	t.Parallel()
	var isExpired atomic.Bool
	server := sparseHills().Serve(t, tiles.XYZ, func(w http.ResponseWriter, key caches.TileKey, _ int) bool {
		isRefused := isExpired.Load() || sparseHills()[key] == nil
		if isRefused {
			w.WriteHeader(http.StatusForbidden)
		}
		return isRefused
	})
	cacheDirectory := t.TempDir()
	world := mustOpenSource(t, server.Template, cacheDirectory, sparseKeys)
	isExpired.Store(true)
	x, z, _ := world.Geo.FromLonLat(innLon, innLat)
	_, _, err := world.HeightAt(t.Context(), x, z)
	expectMessage(t, err, "403", "key")
	_, err = openSource(t, server.Template, cacheDirectory, sparseKeys)
	expectMessage(t, err, "403", "key")
}

func TestQueryFailsIfANeighbouringTileFails(t *testing.T) {
	t.Parallel()
	neighbour := caches.PackTileKey(12, 2177, 1432)
	server := sparseHills().Serve(t, tiles.XYZ, func(w http.ResponseWriter, key caches.TileKey, _ int) bool {
		if key == neighbour {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return key == neighbour
	})
	world := mustOpenSource(t, server.Template, newCacheDirectory(t), sparseKeys)
	x, z, _ := world.Geo.FromLonLat(innLon, innLat)
	_, _, err := world.HeightAt(t.Context(), x, z)
	expectMessage(t, err, "/12/2177/1432", "401")
}
