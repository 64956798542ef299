// Package assets says what a world is made of and where it comes from.
//
// A [World] is an [Info] and a few small sources. To supply one from Go, implement those you need:
//
//   - [HeightSource] gives a [HeightTile] for a quadtree node.
//   - [ImageSource] gives an [ImageTile].
//   - [PlacementSource] gives a [Cell] of placements; [Info.CellFor] says which cell holds what.
//   - [ModelSource] gives the [Model] that placements share.
//
// A source answers with data, [ErrAbsent], a [TryAgainError], or any other error, which means that
// the thing is broken. One with a cache of its own is a [Keeper].
//
// The sub-packages open worlds from files, bake them and generate the sample.
//
// World space is in metres and right-handed: x east, y up, z south.
package assets
