// Package hud draws an interface over a game's picture.
//
//   - [Install] returns a [HUD], to which a game adds its own panels.
//   - A panel draws on a [Canvas]: shapes, pictures and text, measured in points.
//   - Label a point of the world: [Canvas.Project].
//   - Ready-made pieces: [HUD.AddFooter], [Canvas.Compass], [Canvas.Pin] and [HUD.Say].
//
// A canvas gathers all that a panel draws into one call, and allocates nothing.
package hud
