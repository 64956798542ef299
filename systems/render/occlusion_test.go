package render_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/testworld"
)

type vec = mgl64.Vec3

func box(low, high vec, c colour) assets.Part {
	return testworld.Box(assets.Box{Min: low, Max: high}, c)
}

// void is a world with no ground.
func void() *testworld.Source {
	return testworld.New(4096, 0, 0, 0, func(_, _ float64) float64 { return math.NaN() })
}

func expectSeen(t *testing.T, seen map[colour]int, least int, colours ...colour) {
	t.Helper()
	for _, c := range colours {
		if seen[c] < least {
			t.Errorf("only %d pixels should show %v, so the scene tests little", seen[c], c)
		}
	}
}

func TestAHillHidesAHouse(t *testing.T) {
	source := painted(testworld.New(256, 0, 0, 12, func(x, z float64) float64 {
		return 12 * math.Exp(-((x-120)*(x-120)+(z-120)*(z-120))/200)
	}), grass)
	scene := reference{ground: source}
	scene.place(source, assets.Transform{Position: vec{134, 0, 80}, Yaw: 20, Scale: 2.5}, testworld.Box(testworld.House, red))
	scene.place(source, assets.Transform{Position: vec{112, 1, 132}}, testworld.Box(testworld.House, blue)) // half sunk in the slope
	s := newStage(t, source, plain, roomy)

	partly := scene.check(s, vec{128, 3, 170}, vec{126, 6, 100}, 2)
	expectSeen(t, partly, 100, red, blue, grass, magenta)
	if hidden := scene.check(s, vec{113, 5, 142}, vec{134, 6, 80}, 2); hidden[red] != 0 {
		t.Errorf("from close behind the hill, %d pixels should show the house", hidden[red])
	}
	expectSeen(t, scene.check(s, vec{150, 4, 30}, vec{125, 6, 110}, 2), 100, red, grass)
}

func TestTerrainHidesTerrain(t *testing.T) {
	source := testworld.New(512, 1, 0, 40, func(x, z float64) float64 { return 20 + 20*math.Sin(x/17)*math.Sin(z/23) })
	source.ImageryZoom = 3
	source.Colour = func(_ caches.TileKey, x, z float64) colour { return colour{uint8(x / 2), uint8(z / 2), 0, 255} }
	s, random := newStage(t, source, plain, roomy), rand.New(rand.NewPCG(5, 5))
	for range 6 {
		eye := vec{100 + 300*random.Float64(), 45, 100 + 300*random.Float64()}
		target := eye.Add(vec{random.NormFloat64(), 0, random.NormFloat64()}.Normalize()).Sub(vec{0, 0.4, 0})
		picture, scene, wrong := s.shoot(eye, target), reference{ground: source}, 0
		for i := range width * height / 16 {
			x, y := i*4%width, i*4/width*4
			if !near(pixelAt(picture, x, y), scene.colourAlong(eye, rayThrough(eye, target, float64(x)+0.5, float64(y)+0.5)), 5) {
				wrong++
			}
		}
		// Colour gives position here, so a ridge that is drawn through is far off. Only outlines may differ.
		if wrong > width*height/16*4/100 {
			s.fail(picture, "from %v, %d of %d pixels show other ground than their rays meet", eye, wrong, width*height/16)
		}
	}
}

func TestTwoBoxesPassThroughEachOther(t *testing.T) {
	for _, scale := range []float64{0.2, 1, 300} { // depth must be fine enough near and far
		source, scene := void(), reference{}
		middle := vec{2000, 0, 2000}
		scene.place(source, assets.Transform{Position: middle, Yaw: 25, Scale: scale}, box(vec{-3, -1, -1}, vec{3, 1, 1}, red))
		scene.place(source, assets.Transform{Position: middle, Yaw: 40, Pitch: 12, Roll: 33, Scale: scale}, box(vec{-2.5, -0.9, -0.9}, vec{2.5, 0.9, 1.1}, blue))
		s := newStage(t, source, plain, roomy)
		for _, from := range []vec{{0, 2, 6}, {5, -3, 2}, {-4, 4, -3}} {
			expectSeen(t, scene.check(s, middle.Add(from.Mul(scale)), middle, 1), 300, red, blue)
		}
	}
}

func TestTheInsideOfOneConcaveModel(t *testing.T) {
	source, scene := painted(testworld.Level(256), grass), reference{}
	scene.ground = source
	// One part, in an order that no sorting of parts or models could put right.
	var room assets.Part
	for _, piece := range []assets.Part{
		box(vec{-0.4, 0, -2}, vec{0.4, 4, -1.2}, red),                                            // a pillar
		box(vec{-5, 0, -5.3}, vec{-1, 4, -5}, blue), box(vec{1.5, 0, -5.3}, vec{5, 4, -5}, blue), // a wall with a door
		box(vec{-2, 0.6, -2.5}, vec{2, 0.9, -0.5}, white), // a table through the pillar
		box(vec{-5.3, 0, -5.3}, vec{-5, 4, 5}, yellow), box(vec{5, 0, -5.3}, vec{5.3, 4, 5}, yellow),
		box(vec{-5, 0, 5}, vec{5, 4, 5.3}, blue), box(vec{-5.3, 4, -5.3}, vec{5.3, 4.3, 5.3}, white),
	} {
		for _, index := range piece.Indices {
			room.Indices = append(room.Indices, index+uint32(len(room.Vertices)))
		}
		room.Vertices = append(room.Vertices, piece.Vertices...)
	}
	at := vec{128, 0, 128}
	scene.place(source, assets.Transform{Position: at}, room)
	s := newStage(t, source, plain, roomy)
	expectSeen(t, scene.check(s, at.Add(vec{-1.5, 1.7, 3.5}), at.Add(vec{0.5, 1.5, -5}), 1), 100, red, blue, yellow, white, grass, magenta)
	// Against a wall, and on the ground.
	expectSeen(t, scene.check(s, at.Add(vec{4.85, 1.7, 2}), at.Add(vec{4, 1.2, -5}), 1), 100, yellow, grass)
	expectSeen(t, scene.check(s, at.Add(vec{3, 0.15, 3}), at.Add(vec{0, 0.5, -2}), 1), 100, red, grass)
}

func TestATriangleThroughTheNearPlane(t *testing.T) {
	triangle := func(c colour, corners ...[3]float32) assets.Part {
		part := assets.Part{Indices: []uint32{0, 1, 2}, Material: assets.Material{TwoSided: true}}
		for _, corner := range corners {
			part.Vertices = append(part.Vertices, assets.Vertex{Position: corner, Normal: [3]float32{0, 1, 0}, Color: c})
		}
		return part
	}
	source, scene, at := void(), reference{}, vec{2000, 0, 2000}
	scene.place(source, assets.Transform{Position: at},
		triangle(red, [3]float32{-3, -0.03, -9}, [3]float32{4, -0.5, -6}, [3]float32{0, -0.01, 3}),          // one corner behind the eye
		triangle(blue, [3]float32{-0.3, 2, -30}, [3]float32{-0.06, -500, 900}, [3]float32{-0.02, 700, 800}), // two, and far behind
		triangle(yellow, [3]float32{-9, -9, 1}, [3]float32{9, -9, 1}, [3]float32{0, 9, 1}))                  // all three
	s := newStage(t, source, plain, roomy)
	seen := scene.check(s, at, at.Add(vec{0, 0, -1}), 1)
	if expectSeen(t, seen, 300, red, blue, magenta); seen[yellow] != 0 {
		t.Error("the triangle behind the eye should not be seen")
	}
	random := rand.New(rand.NewPCG(8, 8))
	for range 10 {
		scene.check(s, at, at.Add(vec{random.NormFloat64(), random.NormFloat64() / 2, random.NormFloat64()}), 1)
	}
}

func TestBackFacesAreCulledUnlessTwoSided(t *testing.T) {
	source, scene, at := void(), reference{}, vec{2000, 0, 2000}
	shell := box(vec{-9, -9, -9}, vec{9, 9, 9}, blue)
	shell.Material.TwoSided = true
	scene.place(source, assets.Transform{Position: at}, box(vec{-2, -2, -2}, vec{2, 2, 2}, red), shell)
	if seen := scene.check(newStage(t, source, plain, roomy), at, at.Add(vec{1, 0.3, 1}), 1); seen[blue] != width*height {
		t.Errorf("inside both boxes, the colours are %v", seen)
	}
}

func TestMoreThan65536VerticesAreAllDrawn(t *testing.T) {
	// A square for each pair of pixels, each with vertices of its own.
	const columns, rows = width / 2, height
	perPixel := float32(10 * math.Tan(math.Pi/6) / (height / 2))
	var wall assets.Part
	for i := range columns * rows {
		x, y, first := float32(2*(i%columns)-width/2), float32(i/columns-height/2), uint32(4*i)
		for _, corner := range [4][2]float32{{0, 0}, {2, 0}, {2, 1}, {0, 1}} {
			wall.Vertices = append(wall.Vertices, assets.Vertex{
				Position: [3]float32{(x + corner[0]) * perPixel, (y + corner[1]) * perPixel, -10}, Normal: [3]float32{0, 0, 1},
				Color: colour{uint8(i % columns), uint8(i / columns), 0, 255},
			})
		}
		wall.Indices = append(wall.Indices, first, first+1, first+2, first, first+2, first+3)
	}
	source, at := void(), vec{2000, 0, 2000}
	new(reference).place(source, assets.Transform{Position: at}, wall)
	s := newStage(t, source, plain, roomy)
	picture := s.shoot(at, at.Add(vec{0, 0, -1}))
	for i := range width * height {
		if x, y := i%width, i/width; pixelAt(picture, x, y) != (colour{uint8(x / 2), uint8(height - 1 - y), 0, 255}) {
			s.fail(picture, "of %d vertices, pixel %d,%d is %v", len(wall.Vertices), x, y, pixelAt(picture, x, y))
		}
	}
}
