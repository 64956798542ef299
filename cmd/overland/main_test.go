package main

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The test binary is also the command, since Ebitengine runs only one game in a process.
const beCommand = "OVERLAND_TEST_BE_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(beCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

// folder is where a test runs the command, with a cache of its own.
type folder struct {
	t   *testing.T
	dir string
	// env is added to the command's environment.
	env []string
}

func newFolder(t *testing.T) *folder {
	f := &folder{t: t, dir: t.TempDir()}
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		f.env = append(f.env, name+"="+f.path("cache"))
	}
	return f
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f *folder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *folder) write(name, content string) {
	f.must(os.WriteFile(f.path(name), []byte(content), 0o666))
}

func (f *folder) command(arguments ...string) *exec.Cmd {
	command := exec.CommandContext(f.t.Context(), os.Args[0], arguments...)
	command.Dir, command.Env = f.dir, append(append(os.Environ(), beCommand+"=1"), f.env...)
	return command
}

type outcome struct {
	code int
	out  string
	// messages are the lines of standard error.
	messages []string
}

func (f *folder) run(arguments ...string) outcome {
	f.t.Helper()
	var out, messages bytes.Buffer
	command := f.command(arguments...)
	command.Stdout, command.Stderr = &out, &messages
	if _, exited := errors.AsType[*exec.ExitError](command.Run()); !exited && command.ProcessState == nil {
		f.t.Fatal("the command did not start")
	}
	result := outcome{code: command.ProcessState.ExitCode(), out: out.String()}
	for line := range strings.Lines(messages.String()) {
		if strings.Contains(line, "\r") {
			f.t.Errorf("redirected standard error has a progress bar: %q", line)
		}
		result.messages = append(result.messages, strings.TrimSpace(line))
	}
	return result
}

func (f *folder) succeed(arguments ...string) outcome {
	f.t.Helper()
	result := f.run(arguments...)
	if result.code != 0 {
		f.t.Fatalf("overland %v exited with %d: %q", arguments, result.code, result.messages)
	}
	return result
}

func (f *folder) json(arguments ...string) (fields map[string]any) {
	f.t.Helper()
	f.must(json.Unmarshal([]byte(f.succeed(append(arguments, "--json")...).out), &fields))
	return fields
}

func (f *folder) picture(name string) image.Image {
	f.t.Helper()
	data, err := os.ReadFile(f.path(name))
	f.must(err)
	picture, err := png.Decode(bytes.NewReader(data))
	f.must(err)
	return picture
}

func (f *folder) shot(arguments ...string) image.Image {
	f.t.Helper()
	f.succeed(append([]string{"shot", "-o", "shot.png", "--plain"}, arguments...)...)
	return f.picture("shot.png")
}

func (f *folder) writePNG(name string, picture image.Image) {
	var content bytes.Buffer
	f.must(png.Encode(&content, picture))
	f.write(name, content.String())
}

// expectOneLine fails unless the command exited with code and said one thing, which has the text.
func (f *folder) expectOneLine(result outcome, code int, text string) {
	f.t.Helper()
	if result.code != code || len(result.messages) != 1 || !strings.Contains(result.messages[0], text) {
		f.t.Errorf("it exited with %d and said %q; want %d and one line with %q", result.code, result.messages, code, text)
	}
}

var (
	magenta = color.RGBA{255, 0, 255, 255}
	red     = color.RGBA{255, 0, 0, 255}
	green   = color.RGBA{0, 160, 0, 255}
	blue    = color.RGBA{0, 0, 200, 255}
)

func rgba(picture image.Image, x, y int) color.RGBA {
	c, _ := color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA)
	return c
}

// A red triangle, 20 m wide and 10 m high, that faces south.
const signModel = `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0,"scale":[10,10,10]}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0}]}],
"materials":[{"pbrMetallicRoughness":{"baseColorFactor":[1,0,0,1]}}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[-1,0,0],"max":[1,1,0]}],
"bufferViews":[{"buffer":0,"byteLength":36}],
"buffers":[{"byteLength":36,"uri":"data:application/octet-stream;base64,AACAvwAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}`

// writeWorld makes world.toml: 6 km by 4 km of ground at 100 m with one hill, blue in the north and
// green in the south, with a sign at 3000,3000.
func (f *folder) writeWorld() {
	heights, colours := image.NewGray16(image.Rect(0, 0, 601, 401)), image.NewRGBA(image.Rect(0, 0, 600, 400))
	for i := range 601 * 401 {
		x, y := i%601, i/601
		heights.SetGray16(x, y, color.Gray16{Y: uint16(1000 + max(0, 3000-60*math.Hypot(float64(x-450), float64(y-100))))})
		colours.SetRGBA(x, y, [...]color.RGBA{blue, green, green}[y/200])
	}
	f.writePNG("height.png", heights)
	f.writePNG("colour.png", colours)
	f.write("sign.gltf", signModel)
	f.write("town.csv", "model,x,z\nsign.gltf,3000,3000\n")
	f.write("world.toml", fmt.Sprint(`name = "Vale"`, "\n[terrain]\nsource = 'height.png'\nspacing = 10\nscale = 0.1\n",
		"[imagery]\nsource = 'colour.png'\n[placements]\nsource = 'town.csv'\n"))
}

// atSign is a camera whose picture has the sign in its middle.
var atSign = []string{"--size", "200x100", "--eye", "3000,104,3040", "--look", "3000,104,3000"}
