package systems_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game/traverse"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/executor"
)

const tickLength = time.Second / 60

// fixture is an engine on a fake clock, which is checked after every tick.
type fixture struct {
	*systems.Engine
	t        testing.TB
	source   *testworld.Source
	schedule *ecs.Schedule
	clock    *executor.Stepped
	device   *fakeDevice
	viewer   ecs.Entity
	reports  []string
	probe    traverse.Probe
	// holesAllowed is for tests that take away what there would be to draw.
	holesAllowed bool
	// skipsAudit turns off the comparison of entities with caches after each tick.
	skipsAudit bool
}

var smallCamera = components.Viewer{Width: 320, Height: 180}

func newFixture(t testing.TB, source *testworld.Source, options systems.Options) *fixture {
	t.Helper()
	r := &fixture{t: t, source: source, schedule: ecs.NewSchedule(), clock: new(executor.Stepped), device: newFakeDevice()}
	options.Executor, options.Device = r.clock, r.device
	options.Report = func(problem error) { r.reports = append(r.reports, problem.Error()) }
	var err error
	if r.Engine, err = systems.Install(r.schedule, source.World(), options); err != nil {
		t.Fatal(err)
	}
	r.viewer = r.AddViewer(smallCamera, components.Transform{})
	r.moveTo(source.StartX, source.StartZ)
	t.Cleanup(r.Close)
	return r
}

func component[T any](r *fixture, entity ecs.Entity) *T {
	components := generic.NewMap[T](r.schedule.World())
	return components.Get(entity)
}

func (r *fixture) getTransform() *components.Transform {
	return component[components.Transform](r, r.viewer)
}

func (r *fixture) moveTo(x, z float64) {
	r.getTransform().Position, r.getTransform().Pitch = [3]float64{x, r.source.Height(x, z) + 20, z}, -10
}

func (r *fixture) setLoadDelay(by time.Duration) { r.clock.Delay = func() time.Duration { return by } }

// check fails the test if err is not nil.
func (r *fixture) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *fixture) tick() {
	r.t.Helper()
	r.clock.Advance(tickLength)
	r.schedule.Tick()
	err := r.checkDrawList(r.viewer)
	if !r.skipsAudit {
		err = errors.Join(err, r.Audit(r.device.textureBytes))
	}
	if err != nil {
		r.t.Fatalf("tick %d: %v", r.schedule.Ticks(), err)
	}
}

func (r *fixture) checkDrawList(viewer ecs.Entity) error {
	view := r.View(viewer)
	if view == nil || view.Camera.Lens == components.NoCamera {
		return nil
	}
	owners := map[int]caches.TileKey{}
	for _, patch := range view.Patches {
		if patch.Layer == components.NoLayer {
			continue
		}
		if owner, shared := owners[patch.Layer]; shared && owner != patch.Tile {
			return fmt.Errorf("tiles %v and %v share layer %d", owner, patch.Tile, patch.Layer)
		}
		owners[patch.Layer] = patch.Tile
		pixel, written := r.device.written[patch.Layer]
		from := patch.Tile
		for r.source.Fault != nil && from != 0 && pixel != stampOf(from) {
			from = from.Parent() // a tile with no image of its own borrows an ancestor's
		}
		if !written || r.source.Colour != nil && pixel != stampOf(from) {
			return fmt.Errorf("tile %v is drawn from layer %d, which does not hold it", patch.Tile, patch.Layer)
		}
	}
	if r.probe.Look(view); !r.holesAllowed && r.Progress(viewer).Complete && r.probe.HasHole(r.Info(), &view.Camera) {
		return fmt.Errorf("there is a hole; the root tile is %v and the root chunk %v", r.tileState(caches.RootKey), r.chunkState(caches.RootKey))
	}
	return nil
}

func (r *fixture) run(ticks int) {
	r.t.Helper()
	for range ticks {
		r.tick()
	}
}

// waitUntil ticks until a condition holds, and returns how many ticks that took.
func (r *fixture) waitUntil(what string, done func() bool) int {
	r.t.Helper()
	for ticks := 1; ticks < 5000; ticks++ {
		if r.tick(); done() {
			return ticks
		}
	}
	r.t.Fatalf("never %s: %+v %+v", what, r.Progress(r.viewer), r.Stats())
	return 0
}

func (r *fixture) waitUntilSharp() int {
	r.t.Helper()
	return r.waitUntil("sharp", func() bool { return r.Progress(r.viewer).Sharp })
}

// waitUntilIdle ticks until the view has settled and prefetching has stopped too.
func (r *fixture) waitUntilIdle() {
	r.t.Helper()
	quiet := 0
	r.waitUntil("at rest", func() bool {
		if quiet++; !r.Progress(r.viewer).Settled || r.Stats().Loading > 0 {
			quiet = 0
		}
		return quiet > 30
	})
}

// expectNoLoads fails if anything starts to load during an action.
func (r *fixture) expectNoLoads(during func()) {
	r.t.Helper()
	before := r.Stats().Loads.Started
	during()
	if started := r.Stats().Loads.Started - before; started != 0 {
		r.t.Errorf("%d loads started", started)
	}
}

// expectReports fails unless exactly one problem was reported for each text, and no others.
func (r *fixture) expectReports(texts ...string) {
	r.t.Helper()
	matched := len(r.reports) == len(texts)
	for _, text := range texts {
		matched = matched && slices.ContainsFunc(r.reports, func(problem string) bool { return strings.Contains(problem, text) })
	}
	if !matched {
		r.t.Errorf("reported %q, want one each of %q", r.reports, texts)
	}
}

func (r *fixture) countEntities() int {
	query := generic.NewFilter0().Query(r.schedule.World())
	defer query.Close()
	return query.Count()
}

// listEntities returns the entities that have the component T.
func listEntities[T any](r *fixture) (entities []ecs.Entity) {
	for query := generic.NewFilter1[T]().Query(r.schedule.World()); query.Next(); {
		entities = append(entities, query.Entity())
	}
	return entities
}

// findEntity returns the entity of a streamed asset, and fails the test if it has none.
func (r *fixture) findEntity(subject components.Subject) ecs.Entity {
	r.t.Helper()
	for _, entity := range listEntities[components.Request](r) {
		if other, _ := r.GetSubject(entity); other == subject {
			return entity
		}
	}
	r.t.Fatalf("%+v has no entity", subject)
	return ecs.Entity{}
}

// residencyOf returns the state of the entity whose component T matches, or Absent.
func residencyOf[T any](r *fixture, matches func(*T) bool) (state components.Residency) {
	for query := generic.NewFilter2[T, components.Residency]().Query(r.schedule.World()); query.Next(); {
		if value, residency := query.Get(); matches(value) {
			state = *residency
		}
	}
	return state
}

func (r *fixture) chunkState(key caches.TileKey) components.Residency {
	return residencyOf(r, func(c *components.Chunk) bool { return c.Key == key })
}

func (r *fixture) tileState(key caches.TileKey) components.Residency {
	return residencyOf(r, func(c *components.Tile) bool { return c.Key == key })
}

func (r *fixture) getForm(id uint64) components.Form {
	r.t.Helper()
	entity, ok := r.Placement(id)
	if !ok {
		r.t.Fatalf("placement %d has no entity", id)
	}
	return component[components.Placement](r, entity).Form
}

// patchAt returns the patch that the fixture's viewer draws at a point.
func (r *fixture) patchAt(x, z float64) systems.Patch {
	r.t.Helper()
	for _, patch := range r.View(r.viewer).Patches {
		if r.Info().TileAt(patch.Key.Zoom(), x, z) == patch.Key {
			return patch
		}
	}
	r.t.Fatalf("no patch at %g,%g", x, z)
	return systems.Patch{}
}

// makeArea returns the square that extends radius metres from a point.
func makeArea(x, z, radius float64) assets.Rect {
	return assets.Rect{MinX: x, MinZ: z, MaxX: x, MaxZ: z}.Padded(radius)
}

func chunkSubject(key caches.TileKey) components.Subject {
	return components.Subject{Kind: components.KindChunk, Key: key}
}

func tileSubject(key caches.TileKey) components.Subject {
	return components.Subject{Kind: components.KindTile, Key: key}
}

// standing returns a transform on the source's ground.
func standing(source *testworld.Source, x, z float64) assets.Transform {
	return assets.Transform{Position: [3]float64{x, source.Height(x, z), z}}
}

var red, green = [4]uint8{200, 0, 0, 255}, [4]uint8{0, 200, 0, 255}

// village returns hills with stamped imagery, and with houses of a few models along z = 8000.
func village() *testworld.Source {
	source := testworld.Hills()
	source.ImageryZoom = source.TerrainZoom
	source.Colour = func(key caches.TileKey, _, _ float64) [4]uint8 {
		stamp := stampOf(key)
		return [4]uint8{stamp[0], stamp[1], stamp[2], 255}
	}
	for i := range 400 {
		path := fmt.Sprintf("house%d", i/40)
		source.Baked[path] = testworld.Textured(64, [4]uint8{uint8(i / 80), 0, 0, 255})
		source.Place(uint64(i), path, testworld.House, standing(source, 200+40*float64(i), 8000))
	}
	return source
}

// newHeavyModel returns a constructor of an untextured house whose geometry takes about byteCount bytes.
func newHeavyModel(byteCount int) func() *assets.Model {
	return func() *assets.Model {
		part := testworld.Box(testworld.House, red)
		part.Vertices = append(part.Vertices, make([]assets.Vertex, byteCount/int(unsafe.Sizeof(assets.Vertex{})))...)
		return testworld.Model(part)()
	}
}

// stampOf is a colour that tells which tile a layer holds.
func stampOf(key caches.TileKey) [3]uint8 { return [3]uint8{uint8(key), uint8(key >> 8), 77} }

// fakeDevice records what a GPU would hold.
type fakeDevice struct {
	pages    []systems.Page
	written  map[int][3]uint8
	writes   int
	textures map[uint64][4]uint8
	// textureBytes and textureWidths describe the same textures.
	textureBytes  map[uint64]int64
	textureWidths map[uint64]int
	// refuse, if set, is asked before each upload.
	refuse func() bool
	// largest, if set, is the longest side that a page may have.
	largest int
}

var errDevice = errors.New("the device is lost")

func newFakeDevice() *fakeDevice {
	return &fakeDevice{written: map[int][3]uint8{}, textures: map[uint64][4]uint8{}, textureBytes: map[uint64]int64{}, textureWidths: map[uint64]int{}}
}

func (d *fakeDevice) AddPage(page systems.Page) error {
	if d.largest > 0 && page.Width > d.largest {
		return errDevice
	}
	d.pages = append(d.pages, page)
	return nil
}

func (d *fakeDevice) RemovePages() {
	d.pages = nil
	clear(d.written)
}

func (d *fakeDevice) WriteTile(layer int, tile *assets.ImageTile) error {
	layers := 0
	for _, page := range d.pages {
		layers += page.Layers()
	}
	if layer >= layers {
		panic(fmt.Sprintf("layer %d of %d", layer, layers))
	}
	if d.refuse != nil && d.refuse() {
		delete(d.written, layer)
		return errDevice
	}
	d.written[layer] = [3]uint8(tile.Pixel(128, 128)[:3])
	d.writes++
	return nil
}

func (d *fakeDevice) AddTexture(id uint64, texture *assets.Texture) error {
	if d.refuse != nil && d.refuse() {
		return errDevice
	}
	if _, exists := d.textures[id]; exists || len(texture.Mips) != texture.MipCount() {
		panic(fmt.Sprintf("texture %x is added twice, or has %d of %d mipmaps", id, len(texture.Mips), texture.MipCount()))
	}
	d.textures[id] = [4]uint8(texture.Mips[0])
	d.textureBytes[id] = texture.Bytes()
	d.textureWidths[id] = texture.Width
	return nil
}

func (d *fakeDevice) RemoveTexture(id uint64) {
	delete(d.textures, id)
	delete(d.textureBytes, id)
	delete(d.textureWidths, id)
}
