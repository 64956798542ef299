package assets_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/internal/testing/testworld"
)

func TestATransformScalesRollsPitchesAndYawsInThatOrder(t *testing.T) {
	// Rolling takes east up, pitching takes up south, and yawing takes south east.
	for _, c := range []struct {
		at   assets.Transform
		want mgl64.Vec3
	}{
		{assets.Transform{Yaw: 90}, mgl64.Vec3{0, 0, -1}},
		{assets.Transform{Roll: 90, Scale: 2}, mgl64.Vec3{0, 2, 0}},
		{assets.Transform{Roll: 90, Pitch: 90}, mgl64.Vec3{0, 0, 1}},
		{assets.Transform{Roll: 90, Pitch: 90, Yaw: 90, Position: mgl64.Vec3{0, 5, 0}}, mgl64.Vec3{1, 5, 0}},
	} {
		east := mgl64.Vec3{1, 0, 0}
		if got := c.at.Bound(assets.Box{Min: east, Max: east}).Min; got.Sub(c.want).Len() > 1e-12 {
			t.Errorf("%+v takes east to %v, want %v", c.at, got, c.want)
		}
	}
}

func TestLookAtFacesItsTarget(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		var at assets.Transform
		target := mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
		if at.LookAt(target); at.Forward().Sub(target.Normalize()).Len() > 1e-9 {
			t.Fatalf("it faces %v, not %v", at.Forward(), target)
		}
	}
}

func TestCellForGivesBigPlacementsBigCells(t *testing.T) {
	info, random := assets.Info{OriginX: -5000, OriginZ: 300, Size: 70000}, rand.New(rand.NewPCG(2, 2))
	for range 200 {
		centre, half := mgl64.Vec3{-5000 + 70000*random.Float64(), 0, 300 + 70000*random.Float64()}, math.Pow(500, random.Float64())
		box := assets.Box{Min: centre.Sub(mgl64.Vec3{half, 0, 0}), Max: centre.Add(mgl64.Vec3{half, 0, 0})}
		cell := info.TileRect(info.CellFor(box))
		if radii := cell.Width() / half; !cell.Contains(centre[0], centre[2]) || radii < assets.CellRadii || radii >= 2*assets.CellRadii {
			t.Fatalf("%v is in %v", box, cell)
		}
	}
}

func TestHeightAtGivesSamplesBackAndNoGroundOutside(t *testing.T) {
	source := testworld.New(1024, 2, 0, 2000, func(x, z float64) float64 { return x + math.Mod(x*z, 7) })
	source.Data = assets.Rect{MaxX: 700, MaxZ: 512}
	for _, point := range [][2]float64{{0, 0}, {700, 512}, {256, 511}, {333, 100}, {701, 5}, {5, -1}} {
		height, found, err := source.World().HeightAt(t.Context(), point[0], point[1])
		if inside := source.Data.Contains(point[0], point[1]); err != nil || found != inside || inside && height != source.Height(point[0], point[1]) {
			t.Errorf("at %v: %g, %v, %v", point, height, found, err)
		}
	}
}

func TestMipmapsAverageWithoutTheColourOfWhatIsCutOut(t *testing.T) {
	texture := assets.Texture{Width: 4, Height: 2, Mips: [][]uint8{{
		200, 0, 0, 255, 0, 0, 0, 0, 10, 10, 10, 255, 30, 30, 30, 255,
		0, 0, 0, 0, 200, 0, 0, 255, 50, 50, 50, 255, 70, 70, 70, 255,
	}}}
	if texture.MakeMips(); len(texture.Mips) != 2 || [8]uint8(texture.Mips[1]) != [8]uint8{199, 0, 0, 128, 40, 40, 40, 255} {
		t.Errorf("got %v", texture.Mips[1:])
	}
}

func TestInvalidModelsAreRefusedWithTheCause(t *testing.T) {
	for want, spoil := range map[string]func(m *assets.Model, p *assets.Part){
		"no levels":       func(m *assets.Model, _ *assets.Part) { m.Levels = nil },
		"texture 2 of 1":  func(_ *assets.Model, p *assets.Part) { p.Material.Texture = 2 },
		"wrap mode":       func(_ *assets.Model, p *assets.Part) { p.Material.WrapV = 9 },
		"whole triangles": func(_ *assets.Model, p *assets.Part) { p.Indices = p.Indices[1:] },
		"vertex 24 of 24": func(_ *assets.Model, p *assets.Part) { p.Indices[5] = 24 },
		"not finite":      func(_ *assets.Model, p *assets.Part) { p.Vertices[3].UV[1] = float32(math.Inf(1)) },
		"size = 2049×4":   func(m *assets.Model, _ *assets.Part) { m.Textures[0].Width = 2049 },
		"MinFilter:2":     func(_ *assets.Model, p *assets.Part) { p.Material.MinFilter = 2 },
		"has 63 bytes":    func(m *assets.Model, _ *assets.Part) { m.Textures[0].Mips[0] = make([]uint8, 63) },
	} {
		model := testworld.Textured(4, [4]uint8{})()
		if err := model.Validate(); err != nil {
			t.Fatal(err)
		}
		spoil(model, &model.Levels[0].Parts[0])
		if err := model.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestABoxFacesOutwards(t *testing.T) {
	part := assets.BoxPart(assets.Box{Min: mgl64.Vec3{-1, -2, -3}, Max: mgl64.Vec3{1, 2, 3}})
	for i := 0; i < 36; i += 3 {
		first := part.Vertices[part.Indices[i]]
		a, b, c := first.Point(), part.Vertices[part.Indices[i+1]].Point(), part.Vertices[part.Indices[i+2]].Point()
		normal := (&assets.Vertex{Position: first.Normal}).Point()
		if b.Sub(a).Cross(c.Sub(a)).Normalize() != normal || normal.Dot(a) <= 0 {
			t.Errorf("triangle %d does not face %v", i/3, normal)
		}
	}
}
