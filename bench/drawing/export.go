package main

import (
	"encoding/json/v2"
	"os"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
)

// sceneFile is the scene as JSON, for a peer to draw. Pixels are square RGBA images.
type sceneFile struct {
	Width, Height           int
	FieldOfView             float64
	Cells                   int
	CellMetres, BoxMetres   float64
	Heights                 []float64
	GroundPixels, BoxPixels []uint8
	Boxes                   []assets.Transform
	// Eyes has one pose for each frame.
	Eyes []components.Transform
}

func (s *scene) export(path string, width, height, frames int) error {
	file := sceneFile{Width: width, Height: height, FieldOfView: fieldOfView, Cells: cells, CellMetres: cellMetres, BoxMetres: boxMetres, BoxPixels: bricks()}
	for i := range (cells + 1) * (cells + 1) {
		file.Heights = append(file.Heights, heightAt(i%(cells+1), i/(cells+1)))
	}
	const pixels = cells << imageryZoom
	for i := range pixels * pixels {
		colour := groundColour((float64(i%pixels)+0.5)*side/pixels, (float64(i/pixels)+0.5)*side/pixels)
		file.GroundPixels = append(file.GroundPixels, colour[:]...)
	}
	for _, box := range s.boxes {
		file.Boxes = append(file.Boxes, box.Transform)
	}
	for frame := range frames {
		file.Eyes = append(file.Eyes, eyeAt(float64(frame)/float64(frames)))
	}
	data, err := json.Marshal(file)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
