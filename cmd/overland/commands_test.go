package main

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/overland-engine/overland/internal/testing/pixeltest"
)

func TestInfoDescribesAWorldItsPackAndAModel(t *testing.T) {
	f := newFolder(t)
	f.writeWorld()
	f.succeed("bake", "world.toml", "-o", "pack")
	for _, world := range []string{"world.toml", "pack"} {
		facts := f.json("info", world, "--at", "4500,1000")
		if got := fmt.Sprint(facts["name"], facts["width"], facts["depth"], facts["placements"], facts["models"], facts["height"]); got != "Vale6000 4000 1 1 400" {
			t.Errorf("%s: %v", world, facts)
		}
	}
	if height, given := f.json("info", "pack", "--at", "-5,10")["height"]; !given || height != nil {
		t.Errorf("outside the world the height is %v", height)
	}
	if facts := f.json("info", "height.png", "--size", "1200"); facts["width"] != 1200.0 || facts["depth"] != 800.0 {
		t.Errorf("a bare heightmap: %v", facts)
	}
	if facts := f.json("info", "sign.gltf"); fmt.Sprint(facts["triangles"], facts["min"], facts["max"]) != "1 [-10 0 0] [10 10 0]" {
		t.Errorf("a model: %v", facts)
	}
}

func TestWrongCallsExitWith2AndBadInputWith1(t *testing.T) {
	f := newFolder(t)
	f.write("route.json", "{")
	for call, want := range map[string]struct {
		code int
		text string
	}{
		"--nonsense":                             {2, "--nonsense"},
		"shot":                                   {2, "--output"},
		"shot -o x.png --eye 1,2":                {2, "X,Y,Z"},
		"shot -o x.png --eye 1,2,3 --top-down":   {2, "--top-down"},
		"shot -o x.png --size 0x5":               {2, "0x5"},
		"traverse --fail-rate 1":                 {2, "--fail-rate"},
		"traverse --ticks 0":                     {2, "--ticks"},
		"traverse --headless --frames out":       {2, "--frames"},
		"play --memory lots":                     {2, "lots"},
		"play --profile heat":                    {2, "heat"},
		"traverse --headless --memory 1MiB":      {1, "16MiB"},
		"traverse --headless --route stroll":     {1, "stroll"},
		"traverse --headless --route route.json": {1, "route.json"},
		"info nowhere.toml":                      {1, "nowhere.toml"},
		"info nowhere.glb":                       {1, "nowhere.glb"},
		"info --lonlat 1,2":                      {1, "--at"},
		"bake -o pack":                           {1, "--max-zoom"},
		"traverse --headless --profile cpu --profile-dir route.json": {1, "route.json"},
	} {
		f.expectOneLine(f.run(strings.Fields(call)...), want.code, want.text)
	}
}

func TestShotShowsTheWorldNorthUpAndPlacementsOnTheGround(t *testing.T) {
	pixeltest.NeedDisplay(t)
	f := newFolder(t)
	f.writeWorld()
	above := f.shot("world.toml", "--top-down", "--size", "300x300")
	got := fmt.Sprint(rgba(above, 150, 49), rgba(above, 0, 50), rgba(above, 299, 249), rgba(above, 150, 250))
	if want := fmt.Sprint(magenta, blue, green, magenta); got != want {
		t.Errorf("from north to south the map has %s, want %s", got, want)
	}
	// From 40 m, the sign's foot is 8.7 pixels below the middle of the picture.
	beside := f.shot(append(atSign, "world.toml")...)
	got = fmt.Sprint(rgba(beside, 100, 35), rgba(beside, 100, 39), rgba(beside, 100, 58), rgba(beside, 100, 59))
	if want := fmt.Sprint(magenta, red, red, green); got != want {
		t.Errorf("from top to bottom the picture has %s, want %s", got, want)
	}
}

// versionOffset follows the magic number of every file of a pack.
const versionOffset = 4

var damages = map[string]func(path string, data []byte) error{
	"missing":   func(path string, _ []byte) error { return os.Remove(path) },
	"truncated": func(path string, data []byte) error { return os.WriteFile(path, data[:len(data)/2], 0o666) },
	"another version": func(path string, data []byte) error {
		return os.WriteFile(path, slices.Concat(data[:versionOffset], []byte{99}, data[versionOffset+1:]), 0o666)
	},
}

// damaged runs check with a file of the pack damaged in each way.
func (f *folder) damaged(pattern string, check func(name string)) {
	paths, _ := filepath.Glob(f.path("pack/" + pattern))
	if len(paths) == 0 {
		f.t.Fatalf("the pack has no %s", pattern)
	}
	data, err := os.ReadFile(paths[0])
	f.must(err)
	for _, how := range slices.Sorted(maps.Keys(damages)) {
		f.t.Log(pattern, "is", how)
		f.must(damages[how](paths[0], data))
		check(filepath.Base(paths[0]))
		f.must(os.WriteFile(paths[0], data, 0o666))
	}
}

func TestADamagedFileIsNamedInOneLineWithNoDisplay(t *testing.T) {
	f := newFolder(t)
	f.env = append(f.env, "DISPLAY=")
	f.writeWorld()
	f.succeed("bake", "world.toml", "-o", "pack")
	f.write("pack/sign.gltf", signModel)
	f.damaged("overland.pack", func(name string) {
		for _, call := range []string{"info pack", "traverse --headless pack", "shot -o x.png pack"} {
			f.expectOneLine(f.run(strings.Fields(call)...), 1, name)
		}
	})
	for _, pattern := range []string{"terrain/*", "imagery/*", "cells/*", "models/*"} {
		f.damaged(pattern, func(name string) {
			var result outcome
			// On a slow machine a short run may end before it has come to the file.
			for ticks := 20; ticks < 10000 && len(result.messages) == 0; ticks *= 4 {
				result = f.run("traverse", "pack", "--headless", "--route", "spin", "--ticks", fmt.Sprint(ticks))
			}
			f.expectOneLine(result, 1, name)
		})
	}
}

func TestADamagedModelIsDrawnLiveOrAsABox(t *testing.T) {
	pixeltest.NeedDisplay(t)
	f := newFolder(t)
	f.writeWorld()
	f.succeed("bake", "world.toml", "-o", "pack")
	f.write("pack/sign.gltf", signModel)
	shotArguments := append([]string{"shot", "pack", "-o", "shot.png", "--plain"}, atSign...)
	f.damaged("models/*", func(name string) {
		f.expectOneLine(f.run(shotArguments...), 1, name)
		if picture := f.picture("shot.png"); rgba(picture, 100, 50) != red {
			t.Errorf("with its source beside the pack, the sign is %v", rgba(picture, 100, 50))
		}
	})
	f.must(os.Remove(f.path("pack/sign.gltf")))
	f.must(os.RemoveAll(f.path("pack/models")))
	f.must(os.RemoveAll(f.path("pack/imagery")))
	if result := f.run(shotArguments...); result.code != 1 {
		t.Errorf("exit code with no model and no imagery = %d, expected 1", result.code)
	}
	picture := f.picture("shot.png")
	if corner, ground := rgba(picture, 82, 39), rgba(picture, 100, 90); corner.R != 170 || ground == magenta {
		t.Errorf("with no model and no imagery, the sign's corner is %v and the ground %v", corner, ground)
	}
}

func TestWithNoDisplayPlayFliesHeadlessAndShotSaysWhatToInstall(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("there is always a display")
	}
	f := newFolder(t)
	f.env = append(f.env, "DISPLAY=", "PATH=")
	result := f.succeed()
	if said := strings.Join(result.messages, "\n"); !strings.Contains(said, "no display") || !strings.Contains(said, "overland shot") || !strings.Contains(result.out, "180 ticks, 0 with a hole") {
		t.Errorf("it said %q and printed %q", said, result.out)
	}
	f.expectOneLine(f.run("shot", "-o", "x.png"), 1, "apt-get install xvfb")
}

func TestTraverseReportsEveryFieldAndItsFramesHaveNoHole(t *testing.T) {
	pixeltest.NeedDisplay(t)
	f := newFolder(t)
	f.writeWorld()
	hostile := []string{"traverse", "world.toml", "--route", "teleport", "--ticks", "130", "--latency", "100ms", "--fail-rate", "0.2", "--memory", "32MiB", "--size", "160x90"}
	headless, drawn := f.json(append(hostile, "--headless")...), f.json(append(hostile, "--frames", "frames", "--plain", "--report", "report.html")...)
	for field := range strings.FieldsSeq("ticks tick_ms systems hole_ticks sharp_share first_frame_ms sharp_ms loads caches budget_bytes resident_bytes_peak heap_bytes_peak entities_peak allocs_per_tick") {
		if _, given := headless[field]; !given {
			t.Errorf("there is no %s", field)
		}
	}
	if headless["draw_ms"] != nil || headless["frame_ms"] != nil || drawn["draw_ms"] == nil || drawn["frame_ms"] == nil {
		t.Error("the times of drawing should be there only if it drew")
	}
	for _, report := range []map[string]any{headless, drawn} {
		loads, _ := report["loads"].(map[string]any)
		if peak, _ := report["resident_bytes_peak"].(float64); report["hole_ticks"] != 0.0 || report["ticks"] != 130.0 || peak > 32<<20 || loads["failed"] == 0.0 {
			t.Errorf("%v", report)
		}
	}
	for tick := range 130 {
		// Even the nearest edge of the world is above the bottom third of the picture.
		frame := f.picture(fmt.Sprintf("frames/frame-%06d.png", tick))
		for i := 60 * 160; i < 90*160; i++ {
			if rgba(frame, i%160, i/160) == magenta {
				t.Fatalf("frame %d has a hole at %d,%d", tick, i%160, i/160)
			}
		}
	}
	if page, err := os.ReadFile(f.path("report.html")); err != nil || !strings.Contains(string(page), "Vale: teleport") {
		t.Errorf("the page: %v", err)
	}
}

func TestCtrlCLeavesAWholeProfileLabelledBySystem(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C")
	}
	for call, wantCode := range map[string]int{"traverse --headless --unpaced --route teleport --ticks 20000": 1, "play --size 160x90": 0} {
		t.Run(strings.Fields(call)[0], func(t *testing.T) {
			if wantCode == 0 {
				pixeltest.NeedDisplay(t)
			}
			f := newFolder(t)
			command := f.command(append(strings.Fields(call), "--profile", "cpu", "--profile-dir", "out", "--pprof", "0")...)
			messages, err := command.StderrPipe()
			f.must(err)
			f.must(command.Start())
			line, err := bufio.NewReader(messages).ReadString('\n')
			f.must(err)
			_, port, _ := strings.Cut(strings.TrimSpace(line), "http://127.0.0.1:")
			// Seeing loads at work in many live profiles shows that the CPU profile has had them too.
			// A player who stands still soon stops loading, so there one sighting must do.
			endless := wantCode == 1
			for sightings := 0; sightings < 1 || endless && sightings < 500; {
				response, err := http.Get("http://127.0.0.1:" + port + "goroutine?debug=1")
				f.must(err)
				body, _ := io.ReadAll(response.Body)
				if response.Body.Close(); strings.Contains(string(body), `"system":"load-tile"`) || !endless && strings.Contains(string(body), `"system":`) {
					sightings++
				}
			}
			f.must(command.Process.Signal(os.Interrupt))
			if _ = command.Wait(); command.ProcessState.ExitCode() != wantCode {
				t.Errorf("it exited with %d", command.ProcessState.ExitCode())
			}
			data, err := os.ReadFile(f.path("out/cpu.pprof"))
			f.must(err)
			samples, err := profile.ParseData(data)
			f.must(err)
			if endless && !slices.ContainsFunc(samples.Sample, func(s *profile.Sample) bool { return s.HasLabel("system", "load-tile") }) {
				t.Errorf("none of %d samples is labelled as loading a tile", len(samples.Sample))
			}
		})
	}
}

func TestEveryKindOfProfileIsWritten(t *testing.T) {
	f := newFolder(t)
	for kind, file := range map[string]string{"mem": "mem.pprof", "alloc": "mem.pprof", "block": "block.pprof", "mutex": "mutex.pprof", "trace": "trace.out"} {
		f.succeed("traverse", "--headless", "--ticks", "2", "--profile", kind, "--profile-dir", kind)
		data, err := os.ReadFile(f.path(filepath.Join(kind, file)))
		if err != nil || len(data) == 0 {
			t.Fatalf("%s: %v", kind, err)
		}
		if file == "mem.pprof" {
			samples, err := profile.ParseData(data)
			f.must(err)
			if !strings.Contains(samples.String(), "assets/terrain.Build") {
				t.Errorf("the %s profile has no sample of a chunk", kind)
			}
		}
	}
}
