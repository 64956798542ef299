package terrain_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/testworld"
)

// landscape is one tile of random waves, 1 m between samples.
func landscape(t testing.TB, random *rand.Rand, edit func(*testworld.Source)) (*assets.Info, *assets.HeightTile) {
	a, b, c := 3+random.Float64()*30, 3+random.Float64()*30, random.Float64()*40
	source := testworld.New(256, 0, -50, 50, func(x, z float64) float64 { return c*math.Sin(x/a)*math.Cos(z/b) + math.Sin(x*z/900) })
	if edit != nil {
		edit(source)
	}
	tile, err := source.Heights(context.Background(), caches.RootKey)
	if err != nil {
		t.Fatal(err)
	}
	return &source.Info, tile
}

func keyAt(random *rand.Rand, zoom int) caches.TileKey {
	return caches.PackTileKey(zoom, random.IntN(1<<zoom), random.IntN(1<<zoom))
}

func pointIn(random *rand.Rand, r assets.Rect) (x, z float64) {
	return r.MinX + random.Float64()*r.Width(), r.MinZ + random.Float64()*r.Depth()
}

// meshOf meshes a chunk for an eye. The zero eye leaves nothing out.
func meshOf(c *terrain.Chunk, eye terrain.Eye) *terrain.Mesher {
	m := new(terrain.Mesher)
	m.Mesh(c, &eye)
	return m
}

func anyEye(random *rand.Rand) terrain.Eye {
	return terrain.Eye{X: random.Float64()*2 - 0.5, Z: random.Float64()*2 - 0.5, Above: random.Float32() / 4, Tolerance: 2 * random.Float32()}
}

func corners(m *terrain.Mesher, triangle [3]uint16) (a, b, c mgl64.Vec3) {
	at := func(i int) mgl64.Vec3 {
		v := m.Vertices[triangle[i]]
		return mgl64.Vec3{float64(v.X), float64(v.Y), float64(v.Z)}
	}
	return at(0), at(1), at(2)
}

// drawnHeight returns the height of a mesh at a point that is measured from its eye, or -Inf.
func drawnHeight(m *terrain.Mesher, x, z float64) float64 {
	down, nearest := assets.Ray{Origin: mgl64.Vec3{x, 1000, z}, Direction: mgl64.Vec3{0, -1, 0}}, math.Inf(1)
	for _, triangle := range m.Triangles {
		nearest = min(nearest, down.MeetTriangle(corners(m, triangle)))
	}
	return 1000 - nearest
}

// covered returns the share of the chunk that a mesh covers, counting what faces down as negative.
func covered(m *terrain.Mesher) (total float64) {
	for _, t := range m.Triangles {
		a, b, c := corners(m, t)
		total += b.Sub(a).Cross(c.Sub(a))[1] / 2
	}
	return total
}

func area(c *terrain.Chunk) float64 {
	return covered(meshOf(c, terrain.Eye{Above: 1, Tolerance: 1, Morph: 1}))
}

func TestAMeshIsWatertightAndCloseToItsGrid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 60 {
		info, tile := landscape(t, random, nil)
		key, eye := keyAt(random, round%5), anyEye(random)
		c := terrain.Build(info, key, caches.RootKey, tile)
		m, edges, border, listed := meshOf(c, eye), map[[2]uint16]bool{}, 0, 0
		for _, triangle := range m.Triangles {
			for i, from := range triangle {
				edges[[2]uint16{from, triangle[(i+1)%3]}] = true
			}
		}
		for edge := range edges {
			if !edges[[2]uint16{edge[1], edge[0]}] {
				border++
			}
		}
		for side := range terrain.Side(4) {
			listed += len(m.Edge(c, side)) - 1
		}
		// An edge with no twin inside the chunk would be a crack.
		if border != listed || math.Abs(covered(m)-1) > 1e-5 {
			t.Fatalf("%v has %d open edges, lists %d, and covers %g", key, border, listed, covered(m))
		}
		for range 30 {
			rect := info.TileRect(key)
			x, z := pointIn(random, rect)
			east, south := (x-rect.MinX)/rect.Width()-eye.X, (z-rect.MinZ)/rect.Width()-eye.Z
			// Errors are measured at the middles of edges, and those of a triangle's levels can add up.
			bound := 2.5 * float64(eye.Tolerance) * mgl64.Vec3{east, float64(eye.Above), south}.Len()
			drawn := drawnHeight(m, east, south)
			ground, _, _ := c.Ground(info, x, z)
			if math.Abs(drawn-ground) > bound || c.Exact && math.Abs(ground-tile.Interpolate(x, z)) > 1e-4 {
				t.Fatalf("%v at %g,%g is drawn at %g, has ground at %g, and data at %g", key, x, z, drawn, ground, tile.Interpolate(x, z))
			}
		}
	}
}

func TestAMeshChangesSmoothlyAndThinsWithDistance(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	info, tile := landscape(t, random, nil)
	c := terrain.Build(info, caches.RootKey, caches.RootKey, tile)
	eyeAt := func(step int) terrain.Eye { return terrain.Eye{X: -0.5 - float64(step)/200, Z: 0.5, Tolerance: 1} }
	for range 5 {
		x, z, last := random.Float64(), random.Float64(), 0.0
		for step := range 200 {
			eye := eyeAt(step)
			height := drawnHeight(meshOf(c, eye), x-eye.X, z-eye.Z)
			if step > 0 && math.Abs(height-last) > 0.05 {
				t.Fatalf("ground jumps from %g to %g in one small step, with a tolerance of about 1", last, height)
			}
			last = height
		}
	}
	if near, far := len(meshOf(c, eyeAt(0)).Triangles), len(meshOf(c, eyeAt(1000)).Triangles); far > near/2 {
		t.Errorf("it has %d triangles from near and %d from far", near, far)
	}
}

func TestLimitsLeaveOutOnlyWhatIsBeyondThem(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	for range 20 {
		info, tile := landscape(t, random, nil)
		c, eye := terrain.Build(info, caches.RootKey, caches.RootKey, tile), terrain.Eye{X: 0.5, Z: 0.5, Tolerance: 0.3}
		whole := meshOf(c, eye)
		sin, cos := math.Sincos(random.Float64() * 7)
		eye.Limits[random.IntN(4)] = [3]float32{float32(cos), float32(sin), 0}
		half := meshOf(c, eye)
		for range 10 {
			if x, z := random.Float64()-0.5, random.Float64()-0.5; x*cos+z*sin > 0 && drawnHeight(half, x, z) != drawnHeight(whole, x, z) {
				t.Fatalf("at %g,%g the limit changes the ground", x, z)
			}
		}
		if covered(half) > 0.65 {
			t.Fatalf("%g of the chunk is meshed for half of it", covered(half))
		}
	}
}

func TestAPlaneIsTwoTriangles(t *testing.T) {
	info, tile := landscape(t, rand.New(rand.NewPCG(0, 0)), func(s *testworld.Source) { s.Height = func(x, z float64) float64 { return x/8 - z/4 } })
	if c := meshOf(terrain.Build(info, caches.RootKey, caches.RootKey, tile), terrain.Eye{}); len(c.Triangles) != 2 {
		t.Errorf("it has %d", len(c.Triangles))
	}
}

func TestRangeAndSlackBoundTheData(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 10 {
		info, tile := landscape(t, random, nil)
		tile.Set(101, 55, 400) // a peak between the chunk's samples
		c := terrain.Build(info, caches.RootKey, caches.RootKey, tile)
		for zoom := range 10 {
			for _, key := range []caches.TileKey{keyAt(random, zoom), info.TileAt(zoom, 101, 55)} {
				low, high, _ := c.Range(key)
				rect := info.TileRect(key)
				x, z := max(rect.MinX, min(101, rect.MaxX)), max(rect.MinZ, min(55, rect.MaxZ))
				if height := tile.Interpolate(x, z); height < low-float64(c.Slack)-1e-3 || height > high+float64(c.Slack)+1e-3 {
					t.Fatalf("%v has %g, beyond %g to %g with slack %g", key, height, low, high, c.Slack)
				}
			}
		}
	}
}

func TestNoTriangleComesAfterOneThatHidesIt(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	layered := 0
	for range 20 {
		info, tile := landscape(t, random, nil)
		c := terrain.Build(info, caches.RootKey, caches.RootKey, tile)
		from := anyEye(random)
		m, eye := meshOf(c, from), mgl64.Vec3{0, random.Float64() * 20, 0}
		for range 10 {
			ray, last := assets.Ray{Origin: eye, Direction: mgl64.Vec3{random.Float64() - from.X, -eye[1], random.Float64() - from.Z}}, math.Inf(1)
			for _, triangle := range m.Triangles {
				if d := ray.MeetTriangle(corners(m, triangle)); !math.IsInf(d, 1) {
					if d > last+1e-9 {
						t.Fatalf("from %v a triangle at %g comes after one at %g", eye, d, last)
					}
					last, layered = d, layered+1
				}
			}
		}
	}
	if layered < 600 {
		t.Errorf("200 rays met only %d triangles", layered)
	}
}

func TestAMeshEndsExactlyWhereTheDataDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 20 {
		data := assets.Rect{MinX: float64(random.IntN(100)), MinZ: float64(random.IntN(100)), MaxX: float64(130 + random.IntN(120)), MaxZ: float64(130 + random.IntN(120))}
		info, tile := landscape(t, random, func(s *testworld.Source) { s.Data = data })
		root := terrain.Build(info, caches.RootKey, caches.RootKey, tile)
		key := caches.RootKey.Children()[random.IntN(4)]
		for _, c := range []*terrain.Chunk{root, root.Cut(info, key), terrain.Build(info, key, caches.RootKey, tile), terrain.Level(info, 0, terrain.SourceFull)} {
			rect := info.TileRect(c.Key)
			part := rect.Intersect(data)
			if want := part.Width() * part.Depth() / (rect.Width() * rect.Depth()); math.Abs(area(c)-want) > 1e-5 {
				t.Fatalf("%v from %s covers %g of its tile, want the %g that is in %v", c.Key, c.Source, area(c), want, data)
			}
		}
	}
}

func TestMissingGroundIsLeftOutAndMakesNoPillar(t *testing.T) {
	info, tile := landscape(t, rand.New(rand.NewPCG(5, 5)), func(s *testworld.Source) {
		s.Height = func(x, z float64) float64 {
			if x < 62 && z > 98 && z < 162 {
				return math.NaN()
			}
			return 7
		}
	})
	c := terrain.Build(info, caches.RootKey, caches.RootKey, tile)
	m := meshOf(c, terrain.Eye{})
	gaps := 0
	for _, number := range slices.Compact(m.Edge(c, terrain.West)) {
		if number == terrain.Gap {
			gaps++
		}
	}
	for _, triangle := range m.Triangles {
		if a, b, c := corners(m, triangle); a[1] != 7 || b[1] != 7 || c[1] != 7 {
			t.Fatalf("a triangle is at %v, %v, %v", a, b, c)
		}
	}
	_, _, found := c.Ground(info, 30, 130)
	if missing := (1 - area(c)) * 256 * 256; missing < 62*64 || missing > 66*72 || gaps != 1 || found {
		t.Errorf("%g m² are missing, the west edge has %d gaps, and there is ground in the gap: %v", missing, gaps, found)
	}
}

func TestAStandInHasItsAncestorsGround(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	info, tile := landscape(t, random, nil)
	root := terrain.Build(info, caches.RootKey, caches.RootKey, tile)
	for round := range 100 {
		key := keyAt(random, 1+round%10)
		cut := root.Cut(info, key)
		x, z := pointIn(random, info.TileRect(key))
		want, _, _ := root.Ground(info, x, z)
		if got, _, _ := cut.Ground(info, x, z); math.Abs(got-want) > 1e-4 || cut.Source != terrain.SourceStandIn || math.Abs(area(cut)-1) > 1e-5 {
			t.Fatalf("%v from %q has ground at %g, want %g", key, cut.Source, got, want)
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	info, tile := landscape(b, rand.New(rand.NewPCG(1, 1)), nil)
	for b.Loop() {
		terrain.Build(info, caches.RootKey, caches.RootKey, tile)
	}
}

func BenchmarkMesh(b *testing.B) {
	info, tile := landscape(b, rand.New(rand.NewPCG(1, 1)), nil)
	c, m := terrain.Build(info, caches.RootKey, caches.RootKey, tile), new(terrain.Mesher)
	for b.Loop() {
		m.Mesh(c, &terrain.Eye{X: -0.5, Tolerance: 0.3})
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(m.Triangles)), "ns/triangle")
}
