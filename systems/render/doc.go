// Package render draws a viewer's terrain and placements with Ebitengine.
//
//   - Set up, as package game does: give a [Device] to the engine in its options, then call [New].
//   - Draw a viewer: [Renderer.Draw], and [Renderer.DrawInset] for a second picture.
//   - Draw a game's own meshes: [Renderer.AddMesh] and [Figure].
//   - Draw its sprites: [Renderer.AddSheet] and [Sprite].
//   - See how it streams: [Tint], [Renderer.DrawFrom], [Renderer.Stats].
//
// Ebitengine has no depth buffer and no vertex shader. Vertices are projected and clipped here.
// Terrain is drawn once, from far to near. Models are drawn in three passes, of which the first two
// find the nearest of them at each pixel.
package render
