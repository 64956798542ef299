package sample_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/overland-engine/overland/assets"
)

func TestEveryModelIsSound(t *testing.T) {
	refs, textures := map[assets.ModelRef]bool{}, map[string]bool{}
	for _, p := range census(t) {
		refs[p.ref] = true
	}
	for ref := range refs {
		t.Run(ref.Path, func(t *testing.T) {
			model := must(world().Models.Model(t.Context(), ref.Path))(t)
			if err := model.Validate(); err != nil {
				t.Fatal(err)
			}
			if model.Bounds() != ref.Bounds || model.Bytes() != ref.Bytes {
				t.Errorf("it has bounds %v and %d bytes, but is listed as %v", model.Bounds(), model.Bytes(), ref)
			}
			if ref.Bounds.Min[1] > -2 || len(model.Levels) < 2 {
				t.Errorf("it reaches down to %.1f m and has %d levels", ref.Bounds.Min[1], len(model.Levels))
			}
			for i, level := range model.Levels {
				checkFaces(t, level)
				if i == 0 {
					continue
				}
				if finer := model.Levels[i-1]; level.Triangles() >= finer.Triangles() || level.Error < finer.Error || !(level.Error > 0) {
					t.Errorf("level %d has %d triangles and error %g, after %d and %g", i, level.Triangles(), level.Error, finer.Triangles(), finer.Error)
				}
				reduced := (&assets.Model{Levels: model.Levels[i:]}).Bounds()
				if off := math.Abs(reduced.Max[1] - ref.Bounds.Max[1]); off > float64(level.Error)+0.01 {
					t.Errorf("the top of level %d is off by %.2f m, but its error is %.2f m", i, off, level.Error)
				}
			}
			for _, texture := range model.Textures {
				textures[string(texture.Mips[0])] = true
			}
		})
	}
	if len(textures) > 5 {
		t.Errorf("the models use %d textures, and each costs a draw call", len(textures))
	}
}

func eachTriangle(level assets.Level, visit func(corners [3]assets.Vertex, a, ab, ac mgl32.Vec3)) {
	for _, part := range level.Parts {
		for i := 0; i < len(part.Indices); i += 3 {
			corners := [3]assets.Vertex{part.Vertices[part.Indices[i]], part.Vertices[part.Indices[i+1]], part.Vertices[part.Indices[i+2]]}
			a := mgl32.Vec3(corners[0].Position)
			visit(corners, a, mgl32.Vec3(corners[1].Position).Sub(a), mgl32.Vec3(corners[2].Position).Sub(a))
		}
	}
}

func checkFaces(t *testing.T, level assets.Level) {
	t.Helper()
	eachTriangle(level, func(corners [3]assets.Vertex, a, ab, ac mgl32.Vec3) {
		for _, corner := range corners {
			if normal := mgl32.Vec3(corner.Normal); mgl32.Abs(normal.Len()-1) > 1e-4 || !(normal.Dot(ab.Cross(ac)) > 0) {
				t.Fatalf("the triangle at %v faces %v, but has the normal %v", a, ab.Cross(ac), normal)
			}
		}
	})
}

// cast returns how far a ray goes before it meets a triangle, and whether it meets the front.
func cast(level assets.Level, from, direction mgl32.Vec3) (nearest float32, front bool) {
	nearest = math.MaxFloat32
	eachTriangle(level, func(_ [3]assets.Vertex, a, ab, ac mgl32.Vec3) {
		p, offset := direction.Cross(ac), from.Sub(a)
		facing, q := ab.Dot(p), offset.Cross(ab)
		u, v, distance := offset.Dot(p)/facing, direction.Dot(q)/facing, ac.Dot(q)/facing
		if u >= 0 && v >= 0 && u+v <= 1 && distance > 0 && distance < nearest {
			nearest, front = distance, facing > 0
		}
	})
	return nearest, front
}

func TestOpenDoorsLeadIntoRooms(t *testing.T) {
	for _, name := range []string{"inn", "guildhall", "stone-cottage", "red-barn", "tithe-barn", "church", "chapel", "watchtower", "keep", "castle"} {
		level := must(world().Models.Model(t.Context(), "sample/"+name))(t).Levels[0]
		for _, outside := range []mgl32.Vec3{{-0.6, 0.2, 30}, {0.6, 0.2, 30}, {-0.6, 2.3, 30}, {0.6, 2.3, 30}} {
			if distance, _ := cast(level, outside, mgl32.Vec3{0, 0, -1}); distance < 30 {
				t.Errorf("the way into the %s from %v is barred after %.1f m", name, outside, distance)
			}
		}
		for _, direction := range []mgl32.Vec3{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, -1}} {
			if distance, front := cast(level, mgl32.Vec3{0.1, 1.7, 0}, direction); distance > 20 || !front {
				t.Errorf("inside the %s, nothing faces one who looks along %v", name, direction)
			}
		}
	}
}

func TestOnlyTheTrunksOfTreesAreSolid(t *testing.T) {
	for _, name := range []string{"beech", "fir", "poplar"} {
		widest := map[assets.Role]float32{}
		for _, part := range must(world().Models.Model(t.Context(), "sample/"+name))(t).Levels[0].Parts {
			for _, vertex := range part.Vertices {
				widest[part.Material.Role] = max(widest[part.Material.Role], vertex.Position[0])
			}
		}
		if solid := widest[assets.Solid]; solid == 0 || solid > 1 || widest[assets.Decoration] < 1.5 {
			t.Errorf("the %s is solid to %.1f m, and leafy to %.1f m", name, solid, widest[assets.Decoration])
		}
	}
}
