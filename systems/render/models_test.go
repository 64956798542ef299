package render_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/testing/testworld"
	"github.com/overland-engine/overland/systems/render"
)

// poster returns a world with a square in front of the origin that fills the picture's height from 10 m.
func poster(texture assets.Texture, material assets.Material, repeats float32) *testworld.Source {
	const half = 5.7735
	material.Texture = 1
	part := assets.Part{Material: material, Indices: []uint32{0, 2, 1, 0, 3, 2}}
	for _, uv := range [4][2]float32{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
		part.Vertices = append(part.Vertices, assets.Vertex{
			Position: [3]float32{(2*uv[0] - 1) * half, (1 - 2*uv[1]) * half, 0}, Normal: [3]float32{0, 0, 1},
			UV: [2]float32{uv[0] * repeats, uv[1] * repeats}, Color: white,
		})
	}
	source := void()
	source.Baked["poster"] = func() *assets.Model {
		model := testworld.Model(part)()
		model.Textures = []assets.Texture{texture}
		return model
	}
	source.Place(100, "poster", source.Baked["poster"]().Bounds(), assets.Transform{})
	return source
}

func textureOf(side int, at func(x, y int) colour) assets.Texture {
	var pixels []uint8
	for i := range side * side {
		c := at(i%side, i/side)
		pixels = append(pixels, c[:]...)
	}
	return assets.Texture{Width: side, Height: side, Mips: [][]uint8{pixels}}
}

func quartered(quarters ...colour) assets.Texture {
	return textureOf(32, func(x, y int) colour { return quarters[y/16*2+x/16] })
}

func TestTexturesWrapAsTheirMaterialsSay(t *testing.T) {
	for wrap, want := range map[assets.Wrap][]colour{
		assets.Repeat: {red, blue, red, blue}, assets.Clamp: {red, blue, blue, blue}, assets.Mirror: {red, blue, blue, red},
	} {
		s := newStage(t, poster(quartered(red, blue, yellow, grass), assets.Material{WrapU: wrap}, 2), plain, roomy)
		picture := s.shoot(vec{0, 0, 10}, vec{})
		var across, down []colour
		for i := range 4 {
			across, down = append(across, pixelAt(picture, 60+40*i, 20)), append(down, pixelAt(picture, 60, 20+40*i))
		}
		if !slices.Equal(across, want) || !slices.Equal(down, []colour{red, yellow, red, yellow}) {
			s.fail(picture, "wrap %d gives %v across and %v down", wrap, across, down)
		}
	}
}

func TestTexturesFollowPerspective(t *testing.T) {
	s := newStage(t, poster(quartered(red, blue, red, blue), assets.Material{WrapU: assets.Clamp}, 1), plain, roomy)
	// From the side, the poster's middle is still in the middle of the picture, though not of its outline.
	picture := s.shoot(vec{-8, 0, 5}, vec{})
	if left, right := pixelAt(picture, width/2-5, 80), pixelAt(picture, width/2+5, 80); left != red || right != blue {
		s.fail(picture, "beside the middle are %v and %v", left, right)
	}
}

func TestADistantTextureIsItsAverage(t *testing.T) {
	chequers := textureOf(256, func(x, y int) colour { return [2]colour{{0, 0, 0, 255}, {200, 200, 200, 255}}[(x+y)%2] })
	s := newStage(t, poster(chequers, assets.Material{}, 1), plain, roomy)
	picture := s.shoot(vec{0, 0, 37}, vec{})
	if grey := count(picture, colour{100, 100, 100, 255}); grey < 1000 || grey+count(picture, magenta) != width*height {
		s.fail(picture, "%d pixels are grey, and the rest are not all sky", grey)
	}
}

func TestAStreamedMipLevelDrawsTheSamePixelsAsTheWholeTexture(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	blocks := make([]colour, 128*128)
	for index := range blocks {
		blocks[index] = colour{uint8(random.Uint32()), uint8(random.Uint32()), uint8(random.Uint32()), 255}
	}
	texture := textureOf(2048, func(x, y int) colour { return blocks[(y/4*37+x/4)%len(blocks)] })
	source := poster(texture, assets.Material{}, 1)
	streamed, whole := newStage(t, source, plain, 256<<20), newStage(t, void(), plain, roomy)
	whole.target = streamed.target // derivatives depend on the image's offset in Ebitengine's atlas
	mesh, err := whole.renderer.AddMesh(source.Baked["poster"]())
	if err != nil {
		t.Fatal(err)
	}
	figures := generic.NewMap2[components.Transform, render.Figure](whole.schedule.World())
	figures.NewWith(&components.Transform{}, &render.Figure{Mesh: mesh})
	for _, test := range []struct {
		position vec
		maxBytes int64
	}{{vec{0, 0, 30}, 200 << 10}, {vec{0, 0, 7}, 3 << 20}, {vec{-7, 1, 3}, 11 << 20}, {vec{0, 0, 1}, 43 << 20}} {
		expected, actual := whole.shoot(test.position, vec{}), streamed.shoot(test.position, vec{})
		differenceCount := 0
		for index := range width * height {
			if x, y := index%width, index/width; !near(pixelAt(actual, x, y), pixelAt(expected, x, y), 2) {
				differenceCount++
			}
		}
		if byteCount := streamed.engine.Stats().Textures.Bytes; differenceCount > 0 || byteCount > test.maxBytes || count(actual, magenta) == width*height {
			streamed.fail(actual, "from %v, %d pixels differ; texture bytes = %d, expected at most %d", test.position, differenceCount, byteCount, test.maxBytes)
		}
	}
}

func TestWhatIsCutOutHidesNothing(t *testing.T) {
	source := poster(quartered(red, colour{}, colour{}, red), assets.Material{AlphaCutoff: 0.5}, 1)
	new(reference).place(source, assets.Transform{}, box(vec{-20, 0, -3}, vec{20, 20, -2}, blue))
	s := newStage(t, source, plain, roomy)
	picture := s.shoot(vec{0, 0, 10}, vec{})
	got := []colour{pixelAt(picture, 80, 40), pixelAt(picture, 160, 40), pixelAt(picture, 80, 120), pixelAt(picture, 160, 120)}
	if !slices.Equal(got, []colour{red, blue, magenta, red}) {
		s.fail(picture, "the quarters show %v", got)
	}
}

func TestAMissingModelIsABoxOfItsBounds(t *testing.T) {
	source, scene := void(), reference{}
	at, bounds := assets.Transform{Position: vec{5, 1, -20}, Yaw: 30, Scale: 1.5}, assets.Box{Min: vec{-1, 2, -3}, Max: vec{6, 5, 1}}
	source.Place(1, "gone", bounds, at)
	placeholder := assets.BoxPart(bounds)
	scene.add(at, []assets.Part{placeholder})
	expectSeen(t, scene.check(newStage(t, source, plain, roomy), vec{0, 12, 0}, at.Position, 1), 500, placeholder.Vertices[0].Color)
}

func TestFarModelsUseReducedLevels(t *testing.T) {
	source := void()
	source.Baked["house"] = func() *assets.Model {
		return &assets.Model{Levels: []assets.Level{
			{Parts: []assets.Part{testworld.Box(testworld.House, red)}},
			{Parts: []assets.Part{testworld.Box(testworld.House, blue)}, Error: 0.5},
		}}
	}
	source.Place(1, "house", testworld.House, assets.Transform{})
	s := newStage(t, source, plain, roomy)
	for distance, want := range map[float64]colour{60: red, 90: blue} { // half a metre is a pixel at 69 m
		if picture := s.shoot(vec{0, 3, distance}, vec{0, 3, 0}); pixelAt(picture, width/2, height/2) != want {
			s.fail(picture, "from %g m the house is %v", distance, pixelAt(picture, width/2, height/2))
		}
	}
}

func town(t testing.TB) *stage {
	source := painted(testworld.Hills(), grass)
	for i := range 600 {
		path := fmt.Sprint(i % 30)
		source.Baked[path] = testworld.Textured(16, red)
		x, z := 7800+float64(i%30)*14, 7700+float64(i/30)*14
		source.Place(uint64(i), path, testworld.House, assets.Transform{Position: vec{x, source.Height(x, z), z}, Yaw: float64(i)})
	}
	s := newStage(t, source, render.Options{}, roomy)
	s.shoot(vec{8000, 160, 8050}, vec{8000, 60, 7800})
	return s
}

// The calls clear three images and fill the tile table; draw the ground's depth, the sky, and far and
// near ground; and make three passes over the town.
func TestATownIsAFewDrawCallsAndWhatIsBehindIsCulled(t *testing.T) {
	s := town(t)
	if stats := s.renderer.Stats(); stats.Placements < 400 || stats.Patches < 10 || stats.DrawCalls > 11 {
		t.Errorf("facing the town: %+v", stats)
	}
	s.shoot(vec{8000, 160, 8050}, vec{8000, 60, 8300})
	if stats := s.renderer.Stats(); stats.Placements != 0 || stats.DrawCalls != 6 || stats.Patches >= len(s.engine.View(s.viewer).Patches)*2/3 {
		t.Errorf("facing away: %+v", stats)
	}
}

func TestProjectingAFrameAllocatesNothing(t *testing.T) {
	s := town(t)
	// So many runs that what Ebitengine allocates meanwhile, finishing the last frame, averages to none.
	if allocations := testing.AllocsPerRun(1000, func() { s.renderer.Project(s.target, s.viewer) }); allocations != 0 {
		t.Errorf("it allocates %v times", allocations)
	}
}

func BenchmarkDrawTown(b *testing.B) {
	s := town(b)
	for b.Loop() {
		s.renderer.Draw(s.target, s.viewer)
		b.StopTimer()
		loop.NextFrame()
		b.StartTimer()
	}
}
