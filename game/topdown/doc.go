// Package topdown is the camera of a 2D game.
//
//   - [Install] makes a game look straight down, and returns its [Camera].
//   - Pan, zoom and rotate by setting the fields of the camera's [View], in the Input or Simulate phase.
//   - Draw sprites with [View.GeoMAt], and pick with [View.ToWorld].
//   - [Camera.Steer] hands the camera to the mouse, keyboard and gamepad.
//
// A point of the world is x and z, in metres. A point of the screen is in pixels, as Ebitengine has it.
package topdown
