// Package components holds the plain data of the engine's entities.
//
//	Entity          Components
//	tile            [Tile], [Request], [Residency]
//	terrain chunk   [Chunk], [Request], [Residency]
//	placement cell  [Cell], [Request], [Residency]
//	model           [Model], [Request], [Residency]
//	texture         [Texture], [Request], [Residency]
//	custom asset    [Request], [Residency]
//	placement       [Placement], [Transform], [Bounds], [Residency]
//	viewer          [Viewer], [Transform]
//
// A game spawns and moves viewers, and the engine spawns the rest. A game may add its own components to
// those, keep one resident with [Pinned], or release one by despawning it.
package components
