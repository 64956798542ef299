package open_test

import (
	"image"
	"os"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

func (p *project) writeChunk(name string, grey uint8) {
	chunk := image.NewGray(image.Rect(0, 0, 48, 32))
	for i := range chunk.Pix {
		chunk.Pix[i] = grey
	}
	testinput.WritePNG(p.t, p.path(name), chunk)
}

func TestAGridIsBakedAgainWhenAChunkComesOrGoes(t *testing.T) {
	p, watch := newProject(t), new(open.Watch)
	p.write("grid.toml", "[imagery]\nsource = 'chunks/{x}_{y}.png'\npixel_size = 2\nfilter = 'nearest'")
	p.writeChunk("chunks/-20_-1.png", 10)
	p.writeChunk("chunks/3_2.png", 20)
	reopen := func() *assets.World {
		world, err := p.try("grid.toml", open.Options{Watch: watch})
		p.must(err)
		return world
	}
	world := reopen()
	if want := (assets.Rect{MinX: -1920, MinZ: -64, MaxX: 384, MaxZ: 192}); !world.Flat() || !world.PixelArt || world.Data != want || colourAt(t, world, world.StartX, world.StartZ)[3] != 255 {
		t.Errorf("the world is %+v", world.Info)
	}
	if west, gap := colourAt(t, world, -1900, -1), colourAt(t, world, 1, 1); west != [4]uint8{10, 10, 10, 255} || gap[3] != 0 || watch.Changed() {
		t.Errorf("the west is %v, and the gap %v", west, gap)
	}
	p.writeChunk("chunks/0_0.png", 30)
	if changed, added := watch.Changed(), colourAt(t, reopen(), 1, 1); !changed || added[0] != 30 {
		t.Errorf("a new chunk is %v, and was seen: %v", added, changed)
	}
	p.must(os.Remove(p.path("chunks/-20_-1.png")))
	if changed, data := watch.Changed(), reopen().Data; !changed || data.MinX != 0 {
		t.Errorf("without the west the data is %v, and that was seen: %v", data, changed)
	}
}

func TestAFlatWorldThatCannotOpenGivesOneLine(t *testing.T) {
	p := newProject(t)
	p.writeChunk("chunks/0_0.png", 10)
	p.write("broken/0_0.png", "text")
	const terrain = "\nterrain.source = 'height.png'"
	for text, want := range map[string]string{
		"imagery.source = 'chunks/{x}_{y}.png'" + terrain:                     "a grid of chunks makes a world with no terrain",
		"placements.source = 'chunks/{x}_{y}.csv'":                            "only terrain and imagery can have {x} and {y}",
		"imagery.source = 'chunks/{x}-{y}.png'":                               "{x}-{y}.png: no file has such a name",
		"imagery.source = 'nowhere/{x}/{y}.png'":                              "bad.toml names this path in imagery.source",
		"imagery.source = 'broken/{x}_{y}.png'":                               "0_0.png: the file is not a whole PNG",
		"imagery = {source = 'chunks/0_0.png', filter = 'nearest'}" + terrain: `imagery.filter = "nearest" is for a world with no terrain`,
		"imagery = {source = 'chunks/0_0.png', filter = 'point'}":             `expected "nearest" or "linear"`,
	} {
		p.write("bad.toml", text)
		if _, err := p.try("bad.toml", open.Options{}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: wanted %q, got %v", text, want, err)
		}
	}
}
