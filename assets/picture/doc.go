// Package picture cuts one big image into a world's imagery.
//
// A format supplies a [Raster], which is read by rows, so a large file need never be in memory.
// [Open] picks the format. [Stretch] lays the raster over a world's data, [Place] over any
// rectangle, and [Align] by its coordinates. [FlatWorld] and [FlatMap] describe a world that is nothing
// but the image.
package picture
