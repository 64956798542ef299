// Package tiles streams Web Mercator tile pyramids, of imagery or elevation, with no bake.
//
//   - Get a [Store] from a sub-package: folder, mbtiles, pmtiles or template. Or write one.
//   - [Open] finds where its tiles are and what they hold, and gives a [Pyramid]. Package tilejson does
//     both for a TileJSON document.
//   - [World] makes a world of one pyramid or two.
//   - [Pyramid.Drape] lays imagery over a world that has terrain of its own.
//
// Inside, a pyramid is levels of pixels: level n has 256 × 2ⁿ across the planet, whatever the size of
// its tiles, and is held in blocks of 256². A node of the world samples the level that matches it.
// To read the source, follow a node down: sources.go, sampling.go, layer.go, reader.go.
package tiles
