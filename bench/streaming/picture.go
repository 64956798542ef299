package main

import (
	"bytes"
	"image"
	"image/png"
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/systems"
)

// readPicture waits until the frame has been drawn.
func readPicture(screen *ebiten.Image) *image.RGBA {
	picture := image.NewRGBA(screen.Bounds())
	screen.ReadPixels(picture.Pix)
	return picture
}

func savePicture(path string, picture image.Image) error {
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o666)
}

// background returns the share of a plain picture's lower two thirds that is magenta.
func background(picture *image.RGBA) float64 {
	lower, empty := picture.Pix[len(picture.Pix)/3:], 0
	for at := 0; at < len(lower); at += 4 {
		if [3]uint8(lower[at:]) == [3]uint8{255, 0, 255} {
			empty++
		}
	}
	return float64(4*empty) / float64(len(lower))
}

// probeView finds the detail of the patches that are drawn. It counts none beyond the source's own.
func probeView(engine *systems.Engine, view *systems.View) []probe {
	probes, info, finest := make([]probe, probeColumns*probeRows), engine.Info(), pixelMetres(deepestZoom)
	for i := range probes {
		ray := view.Camera.Ray((float64(i%probeColumns)+0.5)/probeColumns*width, (float64(i/probeColumns)+0.5)/probeRows*height)
		hit, found := engine.CastTerrain(ray, view.Camera.Far)
		for _, patch := range view.Patches {
			if found && info.TileRect(patch.Key).Contains(hit.Point[0], hit.Point[2]) {
				probes[i] = probe{
					Distance: hit.Point.Sub(ray.Origin).Len(),
					Texel:    max(info.TileSize(patch.Tile.Zoom())/assets.TileCells, finest),
					Spacing:  max(info.TileSize(patch.Key.Zoom())/float64(patch.Chunk.Grid.Cells), finest),
				}
			}
		}
	}
	return probes
}
