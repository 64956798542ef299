package main

import (
	"image"
	"image/color"
	"image/draw"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/overland-engine/overland/internal/testing/pixeltest"
)

// readFiles returns the content of every file below the test directory, except the cache and lock files.
func (f *folder) readFiles(directory string) map[string]string {
	files := map[string]string{}
	entries, err := os.ReadDir(f.path(directory))
	f.must(err)
	for _, entry := range entries {
		name := directory + "/" + entry.Name()
		switch {
		case entry.Name() == "cache" || entry.Name() == ".overland.lock":
		case entry.IsDir():
			maps.Copy(files, f.readFiles(name))
		case entry.Type().IsRegular():
			data, err := os.ReadFile(f.path(name))
			f.must(err)
			files[name] = string(data)
		}
	}
	return files
}

func TestABakeWithAMissingFileKeepsThePreviousPackUnlessAllowed(t *testing.T) {
	texturedModel := strings.NewReplacer(
		`"baseColorFactor":[1,0,0,1]}}]`, `"baseColorTexture":{"index":0}}}],"textures":[{"source":0}],"images":[{"uri":"wall.png"}]`,
		`"POSITION":0`, `"POSITION":0,"TEXCOORD_0":1`,
		`"max":[1,1,0]}`, `"max":[1,1,0]},{"bufferView":0,"componentType":5126,"count":3,"type":"VEC2"}`,
	).Replace(signModel)
	for _, name := range []string{"sign.gltf", "wall.png"} {
		f := newFolder(t)
		f.writeWorld()
		f.write("sign.gltf", texturedModel)
		f.writePNG("wall.png", f.picture("colour.png"))
		f.succeed("bake", "world.toml", "-o", "pack")
		expected := f.readFiles("pack")

		f.must(os.Remove(f.path(name)))
		for range 2 { // The second bake has the placeholder in its cache.
			result := f.run("bake", "world.toml", "-o", "pack", "--prune")
			message := result.messages[len(result.messages)-1]
			if result.code != 1 || !strings.Contains(message, name) || !strings.Contains(message, "--allow-missing") {
				t.Errorf("without %s: exit code = %d, messages = %q", name, result.code, result.messages)
			}
			if !maps.Equal(f.readFiles("pack"), expected) {
				t.Errorf("without %s: the failed bake changed the pack", name)
			}
		}
		f.succeed("bake", "world.toml", "-o", "pack", "--allow-missing")
		if maps.Equal(f.readFiles("pack"), expected) {
			t.Errorf("without %s: --allow-missing did not write the pack", name)
		}
		f.succeed("traverse", "pack", "--headless", "--route", "spin", "--ticks", "60")
	}
}

func TestAShotOfAPlaceholderSucceeds(t *testing.T) {
	pixeltest.NeedDisplay(t)
	f := newFolder(t)
	f.writeWorld()
	f.must(os.Remove(f.path("sign.gltf")))
	f.succeed("bake", "world.toml", "-o", "pack", "--allow-missing")
	for _, world := range []string{"world.toml", "pack"} {
		f.shot(append(atSign, world)...)
	}
	f.expectOneLine(f.run("bake", "pack", "-o", "copy"), 1, "sign.gltf")
}

func TestNoCommandOverwritesAnInput(t *testing.T) {
	f := newFolder(t)
	f.writeWorld()
	f.succeed("bake", "world.toml", "-o", "pack")
	f.write("route.json", `{"overland_route": 1, "poses": [[100, 200, 100, 0, -10]]}`)
	f.write("cpu.pprof", f.readFiles(".")["./route.json"])
	f.must(os.Symlink("height.png", f.path("symlink.png")))
	f.must(os.Symlink("pack", f.path("pack-link")))
	f.must(os.Link(f.path("colour.png"), f.path("hardlink.png")))
	f.must(os.MkdirAll(f.path("frames"), 0o777))
	f.writePNG("frames/frame-000003.png", f.picture("height.png"))
	f.must(os.MkdirAll(f.path("tiles/0/0"), 0o777))
	f.writePNG("tiles/0/0/0.png", newUniformImage(256, green))
	f.write("tile.json", `{"tilejson": "3.0.0", "tiles": ["tiles/{z}/{x}/{y}.png"]}`)
	f.writePNG("linked.png", newUniformImage(256, blue))
	f.must(os.MkdirAll(f.path("tiles/1/0"), 0o777))
	f.must(os.Symlink("../../../linked.png", f.path("tiles/1/0/0.png")))
	var terrainFile string
	for terrainFile = range f.readFiles("pack/terrain") {
		break
	}
	expected := f.readFiles(".")

	for _, command := range []string{
		"shot height.png -o height.png",
		"shot height.png -o ./pack/../symlink.png",
		"shot world.toml -o hardlink.png",
		"shot world.toml -o world.toml",
		"shot world.toml -o town.csv",
		"shot world.toml -o sign.gltf",
		"shot pack -o pack/overland.pack",
		"shot pack-link -o " + terrainFile,
		"shot tiles -o tiles/0/0/0.png",
		"shot tiles -o linked.png",
		"shot tile.json -o tiles/0/0/0.png",
		"traverse pack --headless --route route.json --report route.json",
		"traverse --headless --route cpu.pprof --profile cpu",
		"traverse world.toml --headless --report colour.png",
		"traverse frames/frame-000003.png --frames frames",
		"bake pack -o pack --max-zoom 0 --prune",
		"bake pack/overland.pack -o pack-link/ --max-zoom 0",
	} {
		result := f.run(strings.Fields(command)...)
		if result.code != 1 || !strings.Contains(result.messages[len(result.messages)-1], "would overwrite") {
			t.Errorf("%s: exit code = %d, messages = %q", command, result.code, result.messages)
		}
		if !maps.Equal(f.readFiles("."), expected) {
			t.Fatalf("%s changed a file", command)
		}
	}

	// An output beside the inputs may be replaced, and a pack may be pruned in place.
	for range 2 {
		f.succeed("traverse", "pack", "--headless", "--ticks", "1", "--report", "pack/report.html")
		f.succeed("traverse", "tiles", "--headless", "--ticks", "1", "--report", "tiles/report.html")
		f.succeed("bake", "pack", "-o", "pack", "--prune")
	}
	f.must(os.Rename(f.path("pack"), f.path("pack.json")))
	f.succeed("info", "pack.json")
}

func newUniformImage(size int, fill color.RGBA) image.Image {
	result := image.NewRGBA(image.Rect(0, 0, size, size))
	draw.Draw(result, result.Bounds(), image.NewUniform(fill), image.Point{}, draw.Src)
	return result
}
