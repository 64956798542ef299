// Package mapframe locates a raster in a coordinate system.
//
// A format fills [Metadata] from its own tags, [ReadSidecars] merges the world file, .prj and .aux.xml
// into it, and [Metadata.NewFrame] returns a [Frame] in some [System]. The frame of a world's terrain,
// or of a flat world's image, gives that world's [assets.Georeference], which positions any other frame.
package mapframe
