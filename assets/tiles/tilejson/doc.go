// Package tilejson opens the raster tiles that a TileJSON 2 or 3 document describes, from a file or a URL.
package tilejson
