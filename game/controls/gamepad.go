package controls

import (
	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// deadZone is how far a worn stick may rest from its middle.
const deadZone = 0.2

// readGamepad adds to the input. A gamepad with no standard layout reads as untouched.
func readGamepad(id ebiten.GamepadID, in *Input) {
	stick := func(across, down ebiten.StandardGamepadAxis) mgl64.Vec2 {
		return pastDeadZone(mgl64.Vec2{ebiten.StandardGamepadAxisValue(id, across), -ebiten.StandardGamepadAxisValue(id, down)})
	}
	held := func(button ebiten.StandardGamepadButton) bool {
		return ebiten.IsStandardGamepadButtonPressed(id, button)
	}

	in.Move = in.Move.Add(stick(ebiten.StandardGamepadAxisLeftStickHorizontal, ebiten.StandardGamepadAxisLeftStickVertical))
	look := stick(ebiten.StandardGamepadAxisRightStickHorizontal, ebiten.StandardGamepadAxisRightStickVertical)
	// Squared, so that a small push aims finely.
	in.Look = in.Look.Add(mgl64.Vec2{-look[0], look[1]}.Mul(look.Len() * turnRate))
	in.Zoom += difference(held(ebiten.StandardGamepadButtonLeftTop), held(ebiten.StandardGamepadButtonLeftBottom)) * zoomRate
	for i := range bindings {
		for _, button := range bindings[i].buttons {
			in.add(bindings[i].action, held(button), inpututil.IsStandardGamepadButtonJustPressed(id, button))
		}
	}
}

// pastDeadZone stretches a stick's travel, so that it grows smoothly from nothing to 1.
func pastDeadZone(stick mgl64.Vec2) mgl64.Vec2 {
	push := stick.Len()
	if push <= deadZone {
		return mgl64.Vec2{}
	}
	return stick.Mul(min((push-deadZone)/(1-deadZone), 1) / push)
}
