package picture

import "github.com/overland-engine/overland/assets"

// FlatWorld returns the size and extent of a world with no terrain, in which the pixels of the
// deepest level are the raster's own.
func FlatWorld(raster Raster, pixelSize float64) assets.Info {
	return flat(raster, pixelSize, pixelSize)
}

// FlatMap is [FlatWorld] in true metres, for a raster that has a frame. If its pixels are oblong, those
// of the deepest level have their shorter side.
func FlatMap(raster Raster) assets.Info {
	_, height := raster.Size()
	pixelWidth, pixelDepth := raster.Frame().PixelMetres(height)
	return flat(raster, pixelWidth, pixelDepth)
}

func flat(raster Raster, pixelWidth, pixelDepth float64) assets.Info {
	width, height := raster.Size()
	info := assets.Info{
		Size: assets.TileCells * min(pixelWidth, pixelDepth),
		Data: assets.Rect{MaxX: float64(width) * pixelWidth, MaxZ: float64(height) * pixelDepth},
	}
	for info.Size < max(info.Data.MaxX, info.Data.MaxZ) {
		info.Size *= 2
	}
	if frame := raster.Frame(); frame != nil {
		info.Geo = frame.Georeference(pixelWidth, pixelDepth)
		info.Geo.Easting, info.Geo.Northing = frame.Corner()
	}
	return info
}
