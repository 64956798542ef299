// Package paint colours the sample's ground. Every border is blurred to the size of a pixel and
// every pattern fades before it is too fine to show, so a place has one colour at all zooms.
package paint

import (
	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample/internal/land"
	"github.com/overland-engine/overland/assets/sample/internal/settle"
)

// canvas is a tile being painted. Its window counts pixels, each named for its north-west corner.
type canvas struct {
	land.Window
	tile *assets.ImageTile
	// pixel is the side of a pixel in metres.
	pixel  float32
	mottle land.Grid
	// heights are those of the corners of the pixels.
	heights land.Grid
	// arable is the share of each pixel that could be ploughed.
	arable land.Grid
}

// Tile paints the pixels of a window that is the size of an image tile.
func Tile(island *land.Island, country *settle.Country, s *land.Scratch, w land.Window) *assets.ImageTile {
	c := canvas{Window: w, tile: new(assets.ImageTile), pixel: land.Spacing(w.Zoom), arable: s.Grid(w)}
	c.paintWilds(island, s)
	for i := range country.Villages {
		c.paintFields(&country.Villages[i], s)
	}
	c.paintRivers(island, s)
	c.paintRoads(country, s)
	return c.tile
}

// from returns the bytes of the tile from one pixel on.
func (c *canvas) from(x, z int) []uint8 { return c.tile.Pixels[4*((z-c.Z)*c.Width+x-c.X):] }
