package main

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io/fs"
	"math"
	"strconv"
	"strings"
)

// readPyramids returns the terrain-RGB tiles of a folder and a hillshade of each, by their addresses.
func readPyramids(folder fs.FS) (map[string][]byte, error) {
	files := map[string][]byte{}
	for zoom := range deepestZoom + 1 {
		names, err := fs.Glob(folder, strconv.Itoa(zoom)+"/*/*.png")
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			data, err := fs.ReadFile(folder, name)
			if err != nil {
				return nil, err
			}
			heights, err := png.Decode(bytes.NewReader(data))
			if err != nil {
				return nil, err
			}
			var shaded bytes.Buffer
			if err := jpeg.Encode(&shaded, hillshade(heights, pixelMetres(zoom)), &jpeg.Options{Quality: 85}); err != nil {
				return nil, err
			}
			files["/heights/"+name], files["/hillshade/"+strings.TrimSuffix(name, "png")+"jpg"] = data, shaded.Bytes()
		}
	}
	return files, nil
}

// hillshade lights a tile from the north-west. It is tinted by height, since imagery has colour to decode.
func hillshade(tile image.Image, cell float64) image.Image {
	heights := make([]float64, tileSide*tileSide)
	for i := range heights {
		r, g, b, _ := tile.At(i%tileSide, i/tileSide).RGBA()
		heights[i] = float64(r>>8<<16|g>>8<<8|b>>8)/10 - 10_000
	}
	at := func(x, y int) float64 { return heights[max(0, min(y, tileSide-1))*tileSide+max(0, min(x, tileSide-1))] }
	shaded := image.NewRGBA(tile.Bounds())
	for i, metres := range heights {
		x, y := i%tileSide, i/tileSide
		east, south := (at(x+1, y)-at(x-1, y))/(2*cell), (at(x, y+1)-at(x, y-1))/(2*cell)
		light := 0.25 + 0.75*max(0, (east/2+south/2+math.Sqrt2/2)/math.Sqrt(1+east*east+south*south))
		high := max(0, min(metres/3000, 1))
		shaded.SetRGBA(x, y, color.RGBA{uint8(light * (130 + 120*high)), uint8(light * (190 + 55*high)), uint8(light * (110 + 130*high)), 255})
	}
	return shaded
}
