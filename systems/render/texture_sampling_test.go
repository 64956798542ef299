package render_test

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mlange-42/arche/generic"
	schema "github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/assets/gltf"
	"github.com/overland-engine/overland/assets/pack"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems/render"
)

// forEachModelPath calls check with a stage that streams model from its source, one that streams model
// after a round trip through a pack, and one that draws model as a mesh.
func forEachModelPath(t *testing.T, model *assets.Model, check func(s *stage)) {
	newSource := func(model *assets.Model) *testworld.Source {
		source := void()
		source.Baked["poster"] = func() *assets.Model { return model }
		source.Place(1, "poster", model.Bounds(), assets.Transform{})
		return source
	}
	t.Run("streamed", func(t *testing.T) { check(newStage(t, newSource(model), plain, roomy)) })
	t.Run("packed", func(t *testing.T) {
		directory, world := t.TempDir(), newSource(model).World()
		world.Terrain, world.Imagery = nil, nil
		if err := bake.Write(t.Context(), world, directory, bake.Options{}); err != nil {
			t.Fatal(err)
		}
		packedWorld, err := pack.Open(os.DirFS(directory), "test")
		if err != nil {
			t.Fatal(err)
		}
		packedModel, err := packedWorld.Models.Model(t.Context(), "poster")
		if err != nil {
			t.Fatal(err)
		}
		check(newStage(t, newSource(packedModel), plain, roomy))
	})
	t.Run("mesh", func(t *testing.T) {
		s := newStage(t, void(), plain, roomy)
		mesh, err := s.renderer.AddMesh(model)
		if err != nil {
			t.Fatal(err)
		}
		figures := generic.NewMap2[components.Transform, render.Figure](s.schedule.World())
		figures.NewWith(&components.Transform{}, &render.Figure{Mesh: mesh})
		check(s)
	})
}

func makePosterModel(texture assets.Texture, material assets.Material, repeatCount float32) *assets.Model {
	return poster(texture, material, repeatCount).Baked["poster"]()
}

func makePalette() assets.Texture {
	return assets.Texture{Width: 3, Height: 1, Mips: [][]uint8{slices.Concat(red[:], grass[:], blue[:])}}
}

func TestNearestMagnificationDrawsOnlyTheTexels(t *testing.T) {
	for wrap, expected := range map[assets.Wrap][]colour{
		assets.Repeat: {magenta, red, grass, blue, red, grass, blue, magenta},
		assets.Mirror: {magenta, red, grass, blue, grass, red, magenta},
		assets.Clamp:  {magenta, red, grass, blue, magenta},
	} {
		forEachModelPath(t, makePosterModel(makePalette(), assets.Material{MagFilter: assets.Nearest, WrapU: wrap}, 2), func(s *stage) {
			frame := s.shoot(vec{0, 0, 10}, vec{})
			var row []colour
			for x := range width {
				row = append(row, pixelAt(frame, x, height/2))
			}
			if row = slices.Compact(row); !slices.Equal(row, expected) {
				s.fail(frame, "wrap mode %d: colors = %v, expected %v", wrap, row, expected)
			}
		})
	}
}

func TestNearestSamplerOfAGLTFFileReachesTheScreen(t *testing.T) {
	var encoded bytes.Buffer
	checker := &image.NRGBA{Pix: slices.Concat(red[:], blue[:], blue[:], red[:]), Stride: 8, Rect: image.Rect(0, 0, 2, 2)}
	if err := png.Encode(&encoded, checker); err != nil {
		t.Fatal(err)
	}
	doc := schema.NewDocument()
	doc.Meshes = []*schema.Mesh{{Primitives: []*schema.Primitive{{Mode: schema.PrimitiveTriangleFan, Material: new(0), Attributes: schema.PrimitiveAttributes{
		schema.POSITION:   modeler.WritePosition(doc, [][3]float32{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}),
		schema.TEXCOORD_0: modeler.WriteTextureCoord(doc, [][2]float32{{0, 1}, {1, 1}, {1, 0}, {0, 0}}),
	}}}}}
	doc.Nodes, doc.Scenes[0].Nodes = []*schema.Node{{Mesh: new(0)}}, []int{0}
	doc.Materials = []*schema.Material{{PBRMetallicRoughness: &schema.PBRMetallicRoughness{BaseColorTexture: &schema.TextureInfo{}}}}
	doc.Textures = []*schema.Texture{{Source: new(0), Sampler: new(0)}}
	doc.Samplers = []*schema.Sampler{{MagFilter: schema.MagNearest, MinFilter: schema.MinNearest}}
	doc.Images = []*schema.Image{{MimeType: "image/png", BufferView: new(modeler.WriteBufferView(doc, schema.TargetNone, encoded.Bytes()))}}
	path := filepath.Join(t.TempDir(), "checker.glb")
	if err := schema.SaveBinary(doc, path); err != nil {
		t.Fatal(err)
	}
	model, _, err := gltf.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	forEachModelPath(t, model, func(s *stage) {
		frame := s.shoot(vec{0, 0, 2}, vec{})
		const x, y = width / 2, height / 2
		actual := []colour{pixelAt(frame, x-1, y-1), pixelAt(frame, x, y-1), pixelAt(frame, x-1, y), pixelAt(frame, x, y)}
		if expected := []colour{red, blue, blue, red}; !slices.Equal(actual, expected) {
			s.fail(frame, "colors around the center = %v, expected %v", actual, expected)
		}
	})
}

func TestPaletteEntryKeepsItsColor(t *testing.T) {
	largePalette := textureOf(256, func(x, y int) colour { return map[bool]colour{true: grass, false: red}[x == 77 && y == 77] })
	for _, test := range []struct {
		texture    assets.Texture
		filter     assets.Filter
		coordinate float32
	}{{makePalette(), assets.Linear, 0.5}, {makePalette(), assets.Nearest, 0.4}, {largePalette, assets.Nearest, 77.5 / 256}} {
		model := makePosterModel(test.texture, assets.Material{MagFilter: test.filter}, 1)
		for index := range 4 {
			model.Levels[0].Parts[0].Vertices[index].UV = [2]float32{test.coordinate, test.coordinate}
		}
		forEachModelPath(t, model, func(s *stage) {
			frame := s.shoot(vec{0, 0, 100}, vec{})
			if actual := pixelAt(frame, width/2, height/2); actual != grass {
				s.fail(frame, "width %d, filter %d: color = %v, expected %v", test.texture.Width, test.filter, actual, grass)
			}
		})
	}
}

func TestMinFilterAppliesWithinAMipLevel(t *testing.T) {
	stripes := textureOf(64, func(x, _ int) colour { return [2]colour{red, blue}[x/4%2] })
	for _, filter := range []assets.Filter{assets.Linear, assets.Nearest} {
		forEachModelPath(t, makePosterModel(stripes, assets.Material{MinFilter: filter}, 1), func(s *stage) {
			frame := s.shoot(vec{0, 0, 37}, vec{})
			blendedCount := width*height - count(frame, red) - count(frame, blue) - count(frame, magenta)
			if (blendedCount == 0) != (filter == assets.Nearest) {
				s.fail(frame, "filter %d: blended pixel count = %d", filter, blendedCount)
			}
		})
	}
}

func TestMipLevelsOfAnOddSizeStayAligned(t *testing.T) {
	texture := textureOf(375, func(x, y int) colour { return [4]colour{red, blue, yellow, grass}[y/188*2+x/188] })
	forEachModelPath(t, makePosterModel(texture, assets.Material{WrapU: assets.Clamp, WrapV: assets.Clamp}, 1), func(s *stage) {
		for _, radius := range []int{80, 40, 20, 10} { // in pixels
			frame := s.shoot(vec{0, 0, 800 / float64(radius)}, vec{})
			for _, inset := range []int{0, radius - 3} {
				left, right, top, bottom := width/2-radius+inset, width/2+radius-1-inset, height/2-radius+inset, height/2+radius-1-inset
				actual := []colour{pixelAt(frame, left, top), pixelAt(frame, right, top), pixelAt(frame, left, bottom), pixelAt(frame, right, bottom)}
				if expected := []colour{red, blue, yellow, grass}; !slices.Equal(actual, expected) {
					s.fail(frame, "radius %d, inset %d: colors = %v, expected %v", radius, inset, actual, expected)
				}
			}
		}
	})
}

func TestCutOutCoverageIsIndependentOfDistance(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	foliage := textureOf(256, func(int, int) colour { return map[bool]colour{true: grass}[random.Float64() < 0.3] })
	gradedNoise := textureOf(300, func(int, int) colour { return colour{0, 200, 0, uint8(random.Uint32())} })
	fence := textureOf(64, func(x, _ int) colour { return map[bool]colour{true: grass}[x%4 == 0] })
	for name, test := range map[string]struct {
		texture             assets.Texture
		cutoff, repeatCount float32
		vertexAlpha         uint8
		expected            float64
	}{
		"foliage":        {foliage, 0.5, 1, 255, 0.3},
		"high cutoff":    {foliage, 0.9, 1, 255, 0.3},
		"vertex alpha":   {gradedNoise, 0.4, 1, 128, 0.2},
		"repeated fence": {fence, 0.5, 37.3, 255, 0.25},
	} {
		model := makePosterModel(test.texture, assets.Material{AlphaCutoff: test.cutoff}, test.repeatCount)
		for index := range 4 {
			model.Levels[0].Parts[0].Vertices[index].Color[3] = test.vertexAlpha
		}
		forEachModelPath(t, model, func(s *stage) {
			for _, size := range []int{160, 50, 20} { // in pixels
				frame := s.shoot(vec{0, 0, 1600 / float64(size)}, vec{})
				if actual := float64(width*height-count(frame, magenta)) / float64(size*size); math.Abs(actual-test.expected) > 0.05 {
					s.fail(frame, "%s at %d pixels: coverage = %.3f, expected %g", name, size, actual, test.expected)
				}
			}
		})
	}
}
