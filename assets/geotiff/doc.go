// Package geotiff reads TIFF, BigTIFF and GeoTIFF files a strip or a tile at a time.
//
// [Open] gives a [File], whose rows are read as heights by [File.ReadValues] or as colours by
// [File.ReadColours]. A [Cache] bounds the memory that any number of files take. A form that is not
// read gives an error with the GDAL command that converts it; docs/worlds.md lists the forms.
package geotiff
