package maps

import (
	"image"
	"math"

	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/hud"
	"github.com/overland-engine/overland/game/topdown"
)

const (
	// The cursor picks a pin within this many points.
	pinReach = 14
	// A wider screen gets a picture of this width, so that the map does not take the whole atlas.
	widestPicture   = 1920
	fullMapPriority = 4
)

type fullMap struct {
	sheet
	open bool
	// shown is measured in points.
	shown    topdown.View
	steering topdown.Steering
	// visited is the pin that the map last jumped to.
	visited int
}

func (m *Maps) steerFullMap(*ecs.World) {
	f, in := &m.full, &m.controls.Input
	screen, unit := m.hud.Size()
	f.shown.Size = screen
	if in.Began(controls.Map) || f.open && in.Began(controls.Back) {
		m.setOpen(!f.open)
		m.showWholeWorld()
	}
	if !f.open {
		return
	}
	steered := *in
	steered.Pointer = m.hud.PointAt(in.Pointer)
	f.steering.Apply(&f.shown, steered, m.game.Engine.Info().Extent())
	if pins := m.options.Pins; in.Began(controls.NextPin) && len(pins) > 0 {
		f.visited = (f.visited + 1) % len(pins)
		f.shown.Centre = pins[f.visited].At
		f.steering.CentreCursor()
	}
	if (f.steering.Clicked() || in.Began(controls.Use)) && m.options.Choose != nil && m.options.Choose(f.shown.ToWorld(f.cursor()), m.pinUnderCursor()) {
		in.Pressed &^= controls.Use // it was meant for the map
		m.setOpen(false)
		return
	}
	pixels := min(unit, widestPicture/screen[0])
	f.aim(f.shown.Centre, 1/(f.shown.Zoom*pixels), image.Pt(int(math.Ceil(screen[0]*pixels)), int(math.Ceil(screen[1]*pixels))), fullMapPriority)
}

func (m *Maps) setOpen(open bool) {
	m.full.open, m.controls.Pointing = open, open
	m.game.Covered = open
	if !open {
		m.full.viewer.Remove()
		m.full.freeImages()
	}
}

func (m *Maps) showWholeWorld() {
	f, info := &m.full, m.game.Engine.Info()
	f.shown.Fit(info.Extent())
	f.shown.Zoom *= 0.96 // for a margin
	closest := max(1024/info.TileSize(max(info.TerrainZoom, info.ImageryZoom)), 4*f.shown.Zoom)
	f.steering, f.visited = topdown.Steering{MaxZoom: closest, NoTurning: true}, -1
}

func (f *fullMap) cursor() hud.Point { return f.steering.Cursor(&f.shown) }

// Cursor returns the point of the world that is under the full map's cursor, and the metres that a
// point of the screen spans there.
func (m *Maps) Cursor() (at hud.Point, metres float64) {
	return m.full.shown.ToWorld(m.full.cursor()), 1 / m.full.shown.Zoom
}

func (m *Maps) pinUnderCursor() (nearest *hud.Pin) {
	reach := float64(pinReach)
	for i := range m.options.Pins {
		if distance := m.full.shown.ToScreen(m.options.Pins[i].At).Sub(m.full.cursor()).Len(); distance < reach {
			nearest, reach = &m.options.Pins[i], distance
		}
	}
	return nearest
}
