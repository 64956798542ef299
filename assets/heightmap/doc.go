// Package heightmap cuts one large grid of heights into a world's terrain.
//
// A format supplies a [Raster], which is read by rows, so a large file need never be in memory.
// [FindFiles] expands globs and tile patterns. [Open] selects each file's format, joins the files and
// resamples oblong pixels to square cells. [Survey] reads the raster and detects undeclared no-data
// values, after which [Measurements.Units] fills in the units that were not given and
// [Measurements.Terrain] is a height source.
package heightmap
