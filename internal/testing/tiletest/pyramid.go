package tiletest

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"

	"github.com/overland-engine/overland/caches"
)

// Painter gives the colour at a place on the planet, from 0,0 in the north-west to 1,1.
type Painter func(x, y float64) color.NRGBA

// Files is encoded tiles.
type Files map[caches.TileKey][]byte

// Paint makes PNG tiles with so many pixels a side.
func Paint(side int, paint Painter, keys ...caches.TileKey) Files {
	files := Files{}
	for _, key := range keys {
		zoom, column, row := key.Unpack()
		picture, across := image.NewNRGBA(image.Rect(0, 0, side, side)), float64(side<<zoom)
		for j := range side {
			for i := range side {
				picture.SetNRGBA(i, j, paint((float64(column*side+i)+0.5)/across, (float64(row*side+j)+0.5)/across))
			}
		}
		var data bytes.Buffer
		_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, picture) // A buffer cannot fail.
		files[key] = data.Bytes()
	}
	return files
}

// Under returns a tile's descendants from one zoom to another, and the tile itself if it is among them.
func Under(key caches.TileKey, from, to int) (keys []caches.TileKey) {
	if key.Zoom() >= from {
		keys = append(keys, key)
	}
	for _, child := range key.Children() {
		if key.Zoom() < to {
			keys = append(keys, Under(child, from, to)...)
		}
	}
	return keys
}

// Above returns a tile's ancestors.
func Above(key caches.TileKey) (keys []caches.TileKey) {
	for key = key.Parent(); key != 0; key = key.Parent() {
		keys = append(keys, key)
	}
	return keys
}

// Terrarium paints heights in that encoding. NaN is transparent.
func Terrarium(height func(x, y float64) float64) Painter {
	return encoded(func(x, y float64) float64 { return (height(x, y) + 32768) * 256 })
}

// TerrainRGB paints heights in that encoding. NaN is transparent.
func TerrainRGB(height func(x, y float64) float64) Painter {
	return encoded(func(x, y float64) float64 { return (height(x, y) + 10000) * 10 })
}

func encoded(value func(x, y float64) float64) Painter {
	return func(x, y float64) color.NRGBA {
		stored := math.Round(value(x, y))
		if math.IsNaN(stored) {
			return color.NRGBA{}
		}
		return color.NRGBA{uint8(int(stored) >> 16), uint8(int(stored) >> 8), uint8(int(stored)), 255}
	}
}

// Hills returns heights from 200 to 1,800 m, with a hill for each tile of a zoom.
func Hills(zoom int) func(x, y float64) float64 {
	turns := 2 * math.Pi * float64(int(1)<<zoom)
	return func(x, y float64) float64 { return 1000 + 500*math.Sin(turns*x+1) + 300*math.Cos(turns*y+2) }
}

// Labels gives each tile of a zoom a colour that says which it is.
func Labels(zoom int) Painter {
	across := float64(int(1) << zoom)
	return func(x, y float64) color.NRGBA {
		return color.NRGBA{uint8(20 + 28*(int(x*across)%8)), uint8(20 + 28*(int(y*across)%8)), 99, 255}
	}
}
