package generate

import (
	"bufio"
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"path/filepath"
)

// Photo returns a square image like an aerial photograph: kinds of ground with sharp, ragged edges,
// shading at every scale, and grain. As a PNG it takes about 15 bits a pixel.
func Photo(side int, format Format) (string, error) {
	name := fmt.Sprintf("photo-%d", side)
	return translated(name, format, func() (string, error) {
		return Kept(name+".ppm", func(path string) error {
			return writeFile(path, func(file *bufio.Writer) {
				fmt.Fprintf(file, "P6\n%d %d\n255\n", side, side)
				for y := range side {
					_, _ = file.Write(PhotoRow(y, side))
				}
			})
		})
	})
}

// PhotoRow returns the red, green and blue of a row of [Photo].
func PhotoRow(y, width int) []uint8 {
	grounds := [...][3]float32{{46, 72, 48}, {92, 118, 66}, {150, 140, 96}, {70, 96, 58}, {128, 124, 118}, {112, 92, 70}, {104, 132, 80}, {52, 78, 96}}
	kinds, lights, tints := fractal{1, 10, 0.6}.row(y, width), fractal{2, 8, 0.86}.row(y, width), fractal{3, 6, 0.85}.row(y, width)
	pixels := make([]uint8, 0, 3*width)
	for x, kind := range kinds {
		ground, light, tint := &grounds[int(6*(kind+4))%len(grounds)], 1+0.25*lights[x], 5*tints[x]
		for _, value := range [...]float32{ground[0]*light + tint, ground[1] * light, ground[2]*light - tint} {
			pixels = append(pixels, uint8(min(max(int(value), 0), 255)))
		}
	}
	return pixels
}

// Chunks returns the pattern of a square grid of PNG files of 256 pixels, cut from [Photo].
func Chunks(across int) (string, error) {
	const side = 256
	dir, err := Kept(fmt.Sprint("chunks-", across), func(dir string) error {
		files, band := map[string][]byte{}, image.NewNRGBA(image.Rect(0, 0, across*side, side))
		for row := range across {
			for y := range side {
				rgb := PhotoRow(row*side+y, across*side)
				for x := range across * side {
					band.SetNRGBA(x, y, color.NRGBA{rgb[3*x], rgb[3*x+1], rgb[3*x+2], 255})
				}
			}
			for column := range across {
				var file bytes.Buffer
				if err := png.Encode(&file, band.SubImage(image.Rect(column*side, 0, (column+1)*side, side))); err != nil {
					return err
				}
				files[fmt.Sprintf("%d_%d.png", column, row)] = file.Bytes()
			}
		}
		return writeAll(dir, files)
	})
	return filepath.Join(dir, "{x}_{y}.png"), err
}
