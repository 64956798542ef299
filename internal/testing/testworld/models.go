package testworld

import (
	"bytes"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/game/mesh"
)

// House is the bounds of a building that stands on its origin.
var House = assets.Box{Min: [3]float64{-4, 0, -4}, Max: [3]float64{4, 6, 4}}

// Box returns a box of one colour.
func Box(box assets.Box, colour [4]uint8) assets.Part { return mesh.Box(colour, box) }

// Model returns a maker of a model with one level.
func Model(parts ...assets.Part) func() *assets.Model {
	return func() *assets.Model { return &assets.Model{Levels: []assets.Level{{Parts: parts}}} }
}

// Textured returns a maker of a [House] with a square texture of one colour.
func Textured(side int, colour [4]uint8) func() *assets.Model {
	return func() *assets.Model {
		part := Box(House, [4]uint8{255, 255, 255, 255})
		part.Material.Texture = 1
		model := Model(part)()
		model.Textures = []assets.Texture{{Width: side, Height: side, Mips: [][]uint8{bytes.Repeat(colour[:], side*side)}}}
		return model
	}
}
