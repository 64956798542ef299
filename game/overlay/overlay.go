package overlay

import (
	"io"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/hud"
	"github.com/overland-engine/overland/systems/render"
)

// Options give the overlay its ways to write files. Without one, that key does nothing.
type Options struct {
	// Save writes a file, such as a recorded route.
	Save func(name string, write func(w io.Writer) error) error
	// Profile starts a CPU profile. Stop finishes it and returns where it is.
	Profile func() (stop func() (path string), err error)
	// Notify is also told what is said on screen about files.
	Notify func(message string)
}

// Overlay is the panels and their keys. The keys work whether or not the panels are shown.
type Overlay struct {
	Shown bool

	game     *game.Game
	hud      *hud.HUD
	controls *controls.Controls
	options  Options

	frames      frames
	timings     timings
	atlas       atlas
	route       []components.Transform
	stopProfile func() string
}

// Install adds the systems "overlay-keys", "aside", "record" and "overlay".
func Install(g *game.Game, h *hud.HUD, c *controls.Controls, options Options) *Overlay {
	o := &Overlay{game: g, hud: h, controls: c, options: options}
	g.Schedule.Add(ecs.Input, "overlay-keys", o.readKeys)
	g.Schedule.Add(ecs.Simulate, "aside", o.flyAside)
	g.Schedule.Add(ecs.React, "record", o.record)
	h.Add("overlay", o.draw)
	return o
}

func (o *Overlay) readKeys(*ecs.World) {
	in := o.controls
	if in.Began(controls.Overlay) {
		o.Shown = !o.Shown
	}
	if in.Began(controls.Tint) {
		o.game.Renderer.Tint = (o.game.Renderer.Tint + 1) % (render.TintByResidency + 1)
	}
	if in.Began(controls.Freeze) {
		o.toggleFreeze()
	}
	if in.Began(controls.Profile) {
		o.toggleProfile()
	}
}

// ListHints adds the keys that can be used now.
func (o *Overlay) ListHints(hints *hud.Hints) {
	offer := func(action controls.Action, active bool, begin, end string) {
		if active {
			hints.Add(action, end)
		} else if o.Shown {
			hints.Add(action, begin)
		}
	}
	offer(controls.Tint, o.game.Renderer.Tint != render.NoTint, "tint", "next tint")
	offer(controls.Freeze, o.Frozen(), "freeze streaming", "thaw")
	if o.options.Save != nil {
		offer(controls.Record, o.route != nil, "record a route", "save the route")
	}
	if o.options.Profile != nil {
		offer(controls.Profile, o.stopProfile != nil, "CPU profile", "save the profile")
	}
}

// Close saves a route or a profile that is under way, and frees the overlay's images.
func (o *Overlay) Close() {
	o.saveRoute()
	if o.stopProfile != nil {
		o.toggleProfile()
	}
	o.atlas.free()
}

func (o *Overlay) tell(message string) {
	o.hud.Say(message)
	if o.options.Notify != nil {
		o.options.Notify(message)
	}
}

func (o *Overlay) draw(c *hud.Canvas) {
	o.frames.note()
	o.drawFrozenView(c)
	if o.Shown {
		stats, page := o.game.Engine.Stats(), newPage(c)
		o.drawFrames(&page)
		o.drawMemory(&page, &stats)
		o.drawAtlas(&page, &stats)
		o.drawTimings(&page)
	}
	o.drawModes(c)
}

// drawModes names what is switched on, since it changes the picture or costs time.
func (o *Overlay) drawModes(c *hud.Canvas) {
	at := hud.Point{c.Size[0] - hud.Margin - 5, max(c.Size[1]*0.3, 130)}
	show := func(on bool, colour hud.Colour, text string) {
		if on {
			c.Write(text).Draw(at, hud.Style{Align: hud.Right, Colour: colour, Backdrop: hud.Shade})
			at[1] += hud.LineHeight + 4
		}
	}
	byResidency := o.game.Renderer.Tint == render.TintByResidency
	show(o.game.Renderer.Tint == render.TintByLevel, hud.Paper, "a hue for each level")
	show(byResidency, hud.Green, "sharp")
	show(byResidency, hud.Amber, "waiting for detail")
	show(byResidency, hud.Red, "a stand-in")
	show(o.Frozen(), hud.Blue, "streaming is frozen")
	show(o.route != nil, hud.Red, "● recording a route")
	show(o.stopProfile != nil, hud.Red, "● profiling")
}
