package controls

import "github.com/hajimehoshi/ebiten/v2"

type (
	keys    = []ebiten.Key
	buttons = []ebiten.StandardGamepadButton
)

// bindings is never changed. Buttons are labelled as on an Xbox pad.
var bindings = [...]struct {
	action      Action
	keyLabel    string
	keys        keys
	buttonLabel string
	buttons     buttons
}{
	{Move, "WASD", nil, "L stick", nil},
	{Look, "Mouse", nil, "R stick", nil},
	{Zoom, "Wheel", nil, "D-pad ↑↓", nil},
	{Hurry, "Shift", keys{ebiten.KeyShiftLeft, ebiten.KeyShiftRight}, "RT", buttons{ebiten.StandardGamepadButtonFrontBottomRight}},
	{Jump, "Space", keys{ebiten.KeySpace}, "A", buttons{ebiten.StandardGamepadButtonRightBottom}},
	{Sink, "C", keys{ebiten.KeyC}, "LT", buttons{ebiten.StandardGamepadButtonFrontBottomLeft}},
	{Use, "E", keys{ebiten.KeyE, ebiten.KeyEnter}, "X", buttons{ebiten.StandardGamepadButtonRightLeft}},
	{Fly, "F", keys{ebiten.KeyF}, "Y", buttons{ebiten.StandardGamepadButtonRightTop}},
	{Map, "M", keys{ebiten.KeyM}, "View", buttons{ebiten.StandardGamepadButtonCenterLeft}},
	{NextPin, "Tab", keys{ebiten.KeyTab}, "RB", buttons{ebiten.StandardGamepadButtonFrontTopRight}},
	{Back, "Esc", keys{ebiten.KeyEscape}, "B", buttons{ebiten.StandardGamepadButtonRightRight}},
	{Help, "H", keys{ebiten.KeyH, ebiten.KeyF1}, "Menu", buttons{ebiten.StandardGamepadButtonCenterRight}},
	{Fullscreen, "F11", keys{ebiten.KeyF11}, "", nil},
	{Overlay, "O", keys{ebiten.KeyO, ebiten.KeyF3}, "LB", buttons{ebiten.StandardGamepadButtonFrontTopLeft}},
	{Tint, "T", keys{ebiten.KeyT}, "D-pad ←", buttons{ebiten.StandardGamepadButtonLeftLeft}},
	{Freeze, "V", keys{ebiten.KeyV}, "D-pad →", buttons{ebiten.StandardGamepadButtonLeftRight}},
	{Record, "R", keys{ebiten.KeyR}, "", nil},
	{Profile, "P", keys{ebiten.KeyP}, "", nil},
	{Click, "Click", nil, "", nil},
}
