// Package loader turns a world's sources into what the engine adopts: lit tiles, terrain chunks,
// cells and models, all validated. Its methods run on an executor's goroutines.
//
//   - Load a node: [New], then [Loader.Tile], [Loader.Chunk] or [Loader.Cell].
//   - Discard cached source tiles after a change: [Loader.Invalidate].
//   - Load a model: [ReadGeometry], or [ReadModel] with textures.
package loader
