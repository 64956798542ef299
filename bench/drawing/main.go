// Command drawing times 51,200 triangles of terrain and 300 textured boxes, each its own entity,
// beside any peers that it is given, and then other views.
package main

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/bench/internal/measure"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/internal/display"
)

type command struct {
	Repeats int      `default:"5" help:"Runs of each side."`
	Frames  int      `default:"120" help:"Frames in a run."`
	Peer    []string `env:"OVERLAND_DRAWING_PEER" help:"A command that draws the scene file given as its last argument, and prints draw_ms and frame_ms as JSON."`
	Only    string   `help:"Draw one view once in this process: whole, default, village, village-hd, town, map or map-hd."`
	Wide    bool     `default:"true" negatable:"" help:"Time the other views too."`
	Picture string   `help:"With --only, save the first frame as this PNG."`
}

func main() {
	var c command
	parsed := kong.Parse(&c)
	parsed.FatalIfErrorf(parsed.Run())
}

func (c *command) Run() error {
	stop, err := display.Ensure()
	if err != nil {
		return err
	}
	defer stop()
	if c.Only != "" {
		return c.draw()
	}
	return c.compare()
}

// compare gives each run a process of its own, since Ebitengine runs one game in each.
func (c *command) compare() error {
	self, selfErr := os.Executable()
	folder, folderErr := os.MkdirTemp("", "drawing")
	if err := errors.Join(selfErr, folderErr); err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	scenePath := filepath.Join(folder, "scene.json")
	if err := newScene().export(scenePath, small.X, small.Y, c.Frames); err != nil {
		return err
	}
	names, sides := []string{views[0].title, views[1].title}, []measure.Side{views[0].side(self, c.Frames), views[1].side(self, c.Frames)}
	for _, peer := range c.Peer {
		words := strings.Fields(peer)
		names, sides = append(names, filepath.Base(peer)), append(sides, process(words[0], append(words[1:], scenePath)...))
	}
	medians, err := measure.Alternate(c.Repeats, sides...)
	if err != nil {
		return err
	}
	measure.Table("Drawing terrain and 300 boxes at 640×360", "Side", "Draw, ms", "Frame, ms", "Our lead in Draw", "Our lead in frames")
	for i, m := range medians {
		draw, frame := "", ""
		if i >= len(names)-len(c.Peer) {
			draw, frame = measure.Lead(medians[0]["draw_ms"], m["draw_ms"]), measure.Lead(medians[0]["frame_ms"], m["frame_ms"])
		}
		measure.Row(names[i], m["draw_ms"], m["frame_ms"], draw, frame)
	}
	if !c.Wide {
		return nil
	}
	measure.Table("Other views", "View", "Size", "Triangles", "Placements", "Tick, ms", "Draw, ms", "Frame, ms")
	for _, v := range views[2:] {
		medians, err := measure.Alternate(1, v.side(self, c.Frames/2))
		if err != nil {
			return err
		}
		m := medians[0]
		measure.Row(v.title, fmt.Sprintf("%d×%d", v.size.X, v.size.Y), m["triangles"], m["placements"], m["tick_ms"], m["draw_ms"], m["frame_ms"])
	}
	return nil
}

func (v view) side(self string, frames int) measure.Side {
	return process(self, "--only="+v.name, "--frames="+strconv.Itoa(frames))
}

func process(program string, arguments ...string) measure.Side {
	return func() (figures measure.Figures, err error) {
		run := exec.Command(program, arguments...)
		run.Stderr = os.Stderr
		output, err := run.Output()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", program, err)
		}
		return figures, json.Unmarshal(output, &figures)
	}
}

func (c *command) draw() error {
	at := slices.IndexFunc(views, func(v view) bool { return v.name == c.Only })
	if at < 0 {
		return fmt.Errorf("there is no view %q", c.Only)
	}
	v := views[at]
	options := game.Options{Width: v.size.X, Height: v.size.Y}
	if v.whole {
		options.Streaming.TilePixels = 0.01
	}
	g, err := game.New(v.world(), options)
	if err != nil {
		return err
	}
	defer g.Close()
	ebiten.SetWindowSize(v.size.X, v.size.Y)
	ebiten.SetVsyncEnabled(false)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)
	o := &orbit{Game: g, frames: c.Frames, view: v, picture: c.Picture}
	if err := errors.Join(ebiten.RunGame(o), o.err); err != nil {
		return err
	}
	return json.MarshalWrite(os.Stdout, o.figures(), json.Deterministic(true))
}
