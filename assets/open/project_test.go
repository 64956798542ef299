package open_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const town = `name = "Town"
[terrain]
source = "height.png"
spacing = 2
scale = 0.1
attribution = "Survey"
[imagery]
source = "colour.png"
attribution = "Camera"
[water]
level = 3
[placements]
source = "town/town.csv"
`

// project is a folder of inputs, with a cache of its own.
type project struct {
	t          *testing.T
	dir, cache string
	// notes and progressed are from the last opening.
	notes      []string
	progressed bool
}

func newProject(t *testing.T) *project {
	p := &project{t: t, dir: t.TempDir(), cache: t.TempDir()}
	p.write("world.toml", town)
	testinput.WritePNG(t, p.path("height.png"), slope(301, 101))
	testinput.WritePNG(t, p.path("colour.png"), image.NewGray(image.Rect(0, 0, 30, 10)))
	p.write("town/town.csv", "model,x,z,lift\nmodels/hut.gltf,100,50,1\nMODELS\\Hut.gltf,110,50\n")
	p.write("town/models/hut.gltf", triangle("hut.bin"))
	p.write("town/models/hut.bin", corners(3))
	return p
}

func slopeAt(column, row int) uint16 { return uint16(10*column + 7*row) }

func slope(width, height int) image.Image {
	picture := image.NewGray16(image.Rect(0, 0, width, height))
	for i := range width * height {
		picture.SetGray16(i%width, i/width, color.Gray16{Y: slopeAt(i%width, i/width)})
	}
	return picture
}

func triangle(buffer string) string {
	return fmt.Sprintf(`{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],
"bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"byteLength":36,"uri":%q}]}`, buffer)
}

func corners(height float32) string {
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, height, 0})
	return string(data)
}

func standaloneTriangle() string {
	return triangle("data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString([]byte(corners(1))))
}

func (p *project) path(name string) string { return filepath.Join(p.dir, filepath.FromSlash(name)) }

// write moves a changed file's time on, as a later save would, whatever the clock's grain.
func (p *project) write(name, text string) {
	old, err := os.Stat(p.path(name))
	testinput.Write(p.t, p.path(name), text)
	if err == nil {
		p.must(os.Chtimes(p.path(name), old.ModTime(), old.ModTime().Add(2e9)))
	}
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) try(name string, options open.Options) (*assets.World, error) {
	p.notes, p.progressed = nil, false
	options.CacheDir = p.cache
	options.Notify = func(note string) { p.notes = append(p.notes, note) }
	options.Progress = func(int, int) { p.progressed = true }
	world, err := open.World(p.t.Context(), p.path(name), options)
	if err == nil {
		p.t.Cleanup(func() { p.must(world.Close()) })
	}
	return world, err
}

func (p *project) open(name string) *assets.World {
	p.t.Helper()
	world, err := p.try(name, open.Options{})
	p.must(err)
	return world
}

// visit opens and closes the manifest, and returns the files of the packs in the cache.
func (p *project) visit() map[string]string {
	p.t.Helper()
	p.must(p.open("world.toml").Close())
	files := map[string]string{}
	for path, data := range packtest.Files(p.t, p.cache) {
		if strings.HasSuffix(path, ".ovl") || strings.HasSuffix(path, ".pack") {
			files[path] = data
		}
	}
	return files
}

// placed is a placement with its model.
type placed struct {
	assets.Placement
	assets.ModelRef
}

func (p *project) placements(world *assets.World) map[float64]placed {
	p.t.Helper()
	keys, err := world.Placements.(bake.Lister).Keys(p.t.Context())
	p.must(err)
	byX := map[float64]placed{}
	for _, key := range keys {
		cell, err := world.Placements.Cell(p.t.Context(), key)
		p.must(err)
		for _, each := range cell.Placements {
			byX[each.Position[0]] = placed{each, cell.Models[each.Model]}
		}
	}
	return byX
}
