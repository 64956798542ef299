package game

import (
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/render"
)

// Options tune a game. The zero value has the right defaults.
type Options struct {
	// Streaming tunes the engine. Its Device is replaced by the game's own.
	Streaming systems.Options
	Render    render.Options
	// Width and Height fix the size of the picture. Zero follows the window, or whatever image the
	// game is drawn into.
	Width, Height int
	// FullResolution keeps every pixel of a picture whose size is not fixed. Otherwise it is drawn
	// with fewer pixels and less detail while frames are slow.
	FullResolution bool
	// Entities is an arche world that the game already has: see [ecs.NewScheduleOn]. Nil makes a new one.
	Entities *ecs.World
	// Window is what [Game.Run] opens.
	Window Window
}

// Game implements [ebiten.Game]. To embed it in another, call [Game.Update] and [Game.Draw] from that one's.
type Game struct {
	Schedule *ecs.Schedule
	Engine   *systems.Engine
	Renderer *render.Renderer
	// Camera is the viewer that is drawn. It starts at the world's start, above all ground.
	Camera ecs.Entity

	// Aside, if set, is where the picture is drawn from, while Camera still decides what streams.
	Aside *components.Transform
	// Covered stops the camera's picture being drawn while something, such as a map, fills the screen.
	// The camera goes on streaming, so its picture is sharp when it returns.
	Covered bool

	options Options
	viewers generic.Map2[components.Viewer, components.Transform]
	screen  *ebiten.Image
	stop    error

	scale      float64
	resolution resolution
	lastFrame  time.Time
	// small is the picture while it is smaller than the screen.
	small  *ebiten.Image
	copier *ebiten.Shader
}

// New returns a game that streams and draws a world. It adds the engine's systems and "render".
func New(world *assets.World, options Options) (*Game, error) {
	device := new(render.Device)
	options.Streaming.Device = device
	g := &Game{options: options, scale: 1}
	if options.Entities != nil {
		g.Schedule = ecs.NewScheduleOn(options.Entities)
	} else {
		g.Schedule = ecs.NewSchedule()
	}
	g.viewers = generic.NewMap2[components.Viewer, components.Transform](g.Schedule.World())
	var err error
	if g.Engine, err = systems.Install(g.Schedule, world, options.Streaming); err != nil {
		return nil, err
	}
	g.Renderer = render.New(g.Schedule.World(), g.Engine, device, options.Render)
	g.Camera = g.Engine.AddViewer(
		components.Viewer{Width: options.Width, Height: options.Height},
		components.Transform{Position: [3]float64{world.StartX, world.MaxHeight + 10, world.StartZ}, Yaw: world.StartYaw})
	g.Schedule.Add(ecs.Draw, "render", func(*ecs.World) { g.DrawPicture(g.screen) })
	return g, nil
}

// CameraComponents lends the camera's components until an entity is next added or removed.
func (g *Game) CameraComponents() (*components.Viewer, *components.Transform) {
	return g.viewers.Get(g.Camera)
}

// Screen returns the image that the Draw and Overlay phases draw on, or nil before the first frame.
func (g *Game) Screen() *ebiten.Image { return g.screen }

// Quit ends [Game.Run] after this tick: [Game.Update] returns [ebiten.Termination].
func (g *Game) Quit() { g.stop = ebiten.Termination }

// Update runs one tick.
func (g *Game) Update() error {
	g.Schedule.Tick()
	return g.stop
}

// Draw runs one frame on any image, a sub-image included. Unless the picture's size is fixed, the
// camera takes the image's size from the next tick on.
func (g *Game) Draw(screen *ebiten.Image) {
	g.screen = screen
	g.fitCamera(screen.Bounds().Size())
	g.Schedule.Frame()
}

// Close releases what the engine and the renderer hold. The world is left to whoever opened it.
func (g *Game) Close() {
	g.Engine.Close()
	g.Renderer.Close()
	g.freeSmall()
	if g.copier != nil {
		g.copier.Deallocate()
	}
}
