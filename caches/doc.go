// Package caches holds the three caches behind streaming, and the key that names a tile.
//
//   - To name a quadtree node, see [TileKey] and [PackTileKey].
//   - To give tiles layers of an atlas, see [TileLayerCache]. To size the floor that stays pinned in
//     it, see [FittingFloorPinZoom] and [FloorPinLayerRequirement].
//   - To keep terrain meshes for a revisit, see [TerrainQualityMeshCache].
//   - To load each model once, however many placements share it, see [WMORenderResourceCache].
//
// The caches only remember: they do no I/O, take no locks and must be used from one goroutine. Build
// them with their constructors. Every operation is O(1) unless it takes or returns a collection.
// Misuse by a programmer panics; nothing on the frame path does.
package caches
