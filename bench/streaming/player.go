package main

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/pkg/profile"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/systems/render"
)

const manifestName = "world.toml"

// player is a game with the default options and loop, which carries out a plan and times itself.
type player struct {
	// Game is nil until the world has opened.
	*game.Game
	world  *assets.World
	opened chan error

	plan   plan
	result outcome
	// eye says where the camera is now.
	eye   func() pose
	steps []step
	// frame is the one under way. Its update is the longest so far.
	frame   frame
	ticked  bool
	profile interface{ Stop() }
	err     error
}

// step is called after each frame until it is done.
type step func(screen *ebiten.Image) (done bool)

// play is the process that [runOverland] starts. Its cold start includes opening the window, while
// the world opens.
func play(ctx context.Context, home string) error {
	p := &player{eye: func() pose { return start }}
	if err := json.UnmarshalRead(os.Stdin, &p.plan); err != nil {
		return err
	}
	p.begin(&p.result.Cold, "start")
	p.opened = make(chan error, 1)
	go func() {
		var err error
		p.world, err = open.World(ctx, filepath.Join(home, manifestName), open.Options{Web: web.Options{Connections: requestsAtOnce}})
		p.opened <- err
	}()
	p.await(&p.result.Cold, "start")
	if p.plan.FlightNanoseconds > 0 {
		p.fly()
	}
	p.arrive(new(arrival), flown(1), "")
	if p.plan.Watch {
		p.arrive(&p.result.Turn, turned(), "turn")
	}
	p.arrive(&p.result.Teleport, teleport, "teleport")
	ebiten.SetWindowSize(width, height)
	ebiten.SetScreenClearedEveryFrame(false)
	if err := ebiten.RunGame(p); err != nil {
		return err
	}
	return errors.Join(json.MarshalWrite(os.Stdout, p.result), p.world.Close())
}

func (p *player) aim() {
	at := p.eye()
	x, z, _ := p.Engine.Info().Geo.FromLonLat(at.Lon, at.Lat)
	viewer, transform := p.CameraComponents()
	viewer.FieldOfView = fieldOfView
	*transform = components.Transform{Position: [3]float64{x, at.Altitude, z}, Yaw: -at.Bearing, Pitch: -degreesDown}
}

func (p *player) Layout(int, int) (int, int) { return width, height }

func (p *player) Update() error {
	if p.Game == nil {
		err := <-p.opened
		if err == nil {
			p.Game, err = game.New(p.world, game.Options{Width: width, Height: height, Render: render.Options{Plain: p.plan.Watch}})
		}
		if err != nil {
			return err
		}
	}
	if p.err == nil && len(p.steps) == 0 {
		return ebiten.Termination
	}
	wall, busy := timed(func() {
		p.aim()
		p.err = cmp.Or(p.err, p.Game.Update())
	})
	f := &p.frame
	f.Wall, f.Busy, f.CatchingUp, p.ticked = max(f.Wall, wall), max(f.Busy, busy), f.CatchingUp+min(f.Wall, wall), true
	return p.err
}

func (p *player) Draw(screen *ebiten.Image) {
	wall, busy := timed(func() { p.Game.Draw(screen) })
	if p.ticked && len(p.steps) > 0 {
		p.frame.Wall, p.frame.Busy = p.frame.Wall+wall, p.frame.Busy+busy
		if p.steps[0](screen) {
			p.steps = p.steps[1:]
		}
	}
	p.frame, p.ticked = frame{}, false
}

// timed returns the milliseconds of some work, by the clock and in its thread's processor time.
func timed(work func()) (wall, busy float64) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	began, used := time.Now(), threadTime()
	work()
	return time.Since(began).Seconds() * 1000, (threadTime() - used).Seconds() * 1000
}

func (p *player) once(action func()) {
	p.steps = append(p.steps, func(*ebiten.Image) bool {
		action()
		return true
	})
}

func (p *player) begin(a *arrival, view string) {
	if p.plan.Profile != "" && view != "" {
		p.profile = profile.Start(profile.ProfilePath(filepath.Join(p.plan.Profile, view)), profile.Quiet, profile.NoShutdownHook)
	}
	a.Began = unixMilliseconds()
}

func (p *player) arrive(a *arrival, at pose, view string) {
	p.once(func() {
		p.begin(a, view)
		p.eye = func() pose { return at }
	})
	p.await(a, view)
}

// await waits for a sharp frame, and then rests.
func (p *player) await(a *arrival, view string) {
	p.steps = append(p.steps, func(screen *ebiten.Image) bool {
		if p.plan.Watch {
			a.Background = append(a.Background, background(readPicture(screen)))
		}
		if !p.Engine.Progress(p.Camera).Sharp {
			return false
		}
		a.Idle = unixMilliseconds()
		picture := readPicture(screen)
		a.Drawn = unixMilliseconds()
		if p.profile != nil {
			p.profile.Stop()
		}
		a.Probes, a.Triangles = probeView(p.Engine, p.Engine.View(p.Camera)), p.Renderer.Stats().TerrainTriangles
		if p.plan.Shots != "" && view != "" && !p.plan.Watch {
			p.err = savePicture(filepath.Join(p.plan.Shots, view+"-overland.png"), picture)
		}
		return true
	}, func(*ebiten.Image) bool { return unixMilliseconds() >= a.Drawn+float64(rest.Milliseconds()) })
}

func (p *player) fly() {
	var began time.Time
	share := func() float64 { return min(float64(time.Since(began))/float64(p.plan.FlightNanoseconds), 1) }
	p.once(func() {
		p.begin(new(arrival), "flight")
		began, p.eye = time.Now(), func() pose { return flown(share()) }
	})
	p.steps = append(p.steps, func(*ebiten.Image) bool {
		p.result.Frames = append(p.result.Frames, p.frame)
		if share() == 1 && p.profile != nil {
			p.profile.Stop()
		}
		return share() == 1
	})
}
