// Package terrain turns height tiles into chunks, and chunks into the triangles that an eye needs.
//
//   - Make a chunk: [Build], [Chunk.Cut], [Level].
//   - Ask it about the ground: [Chunk.Ground], [Chunk.Range], [Chunk.Cast].
//   - Mesh it, from far to near: [Mesher].
package terrain
