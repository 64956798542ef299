package overlay

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game/hud"
	"github.com/overland-engine/overland/game/player"
)

// Frozen reports whether the picture has left the streaming camera, to look at what that loads. The
// game should hold the player still while it has.
func (o *Overlay) Frozen() bool { return o.game.Aside != nil }

func (o *Overlay) toggleFreeze() {
	if o.Frozen() {
		o.game.Aside = nil
	} else {
		_, eye := o.game.CameraComponents()
		o.game.Aside = new(*eye)
	}
}

func (o *Overlay) flyAside(*ecs.World) {
	if o.Frozen() && !o.controls.Pointing {
		player.Fly(o.game.Engine, o.game.Aside, &o.controls.Input)
	}
}

// drawFrozenView outlines what the streaming camera sees, at a size that suits where it is seen from.
func (o *Overlay) drawFrozenView(c *hud.Canvas) {
	view := o.game.Engine.View(o.game.Camera)
	if !o.Frozen() || o.controls.Pointing || view == nil {
		return
	}
	frozen := &view.Camera
	reach := o.game.Aside.Position.Sub(frozen.Eye).Len() * 0.7
	var corners [4]mgl64.Vec3
	for i, corner := range [...][2]int{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
		ray := frozen.Ray(float64(corner[0]*frozen.Width), float64(corner[1]*frozen.Height))
		corners[i] = ray.At(reach)
	}
	for i, corner := range corners {
		c.LineInWorld(frozen.Eye, corner, hud.Paper)
		c.LineInWorld(corner, corners[(i+1)%len(corners)], hud.Paper)
	}
}
