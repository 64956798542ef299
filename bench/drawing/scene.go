package main

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
)

const (
	// 160 × 160 cells are 51,200 triangles.
	cells, cellMetres = 160, 2
	side              = cells * cellMetres
	boxes, boxMetres  = 300, 6
	imageryZoom       = 2
	textureSide       = 64
	fieldOfView       = 60
)

// scene is hills with boxes on them. It is all of a world's sources.
type scene struct {
	assets.Info
	boxes []assets.Placement
}

func newScene() *scene {
	s := &scene{
		Name: "Boxes", Size: assets.TileCells * cellMetres, Data: assets.Rect{MaxX: side, MaxZ: side},
		MinHeight: -20, MaxHeight: 20, PlacementTop: 20 + boxMetres, ImageryZoom: imageryZoom, CellZooms: 1,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for id := range uint64(boxes) {
		column, row := 2+random.IntN(cells-4), 2+random.IntN(cells-4)
		at := assets.Transform{Position: [3]float64{float64(column * cellMetres), heightAt(column, row) + boxMetres/3, float64(row * cellMetres)}, Yaw: 360 * random.Float64()}
		s.boxes = append(s.boxes, assets.Placement{ID: id + 1, Transform: at})
	}
	return s
}

func (s *scene) world() *assets.World {
	return &assets.World{Info: s.Info, Terrain: s, Imagery: s, Placements: s, Models: s}
}

// heightAt raises every other sample a little, so that no triangle can be simplified away.
func heightAt(column, row int) float64 {
	x, z := float64(column), float64(row)
	return 12*math.Sin(x/17)*math.Cos(z/23) + 4*math.Sin(x/5+z/7) + 0.3*float64((column+row)&1)
}

func groundColour(x, z float64) [4]uint8 {
	return [4]uint8{uint8(100 + 40*math.Sin(x/9)), uint8(140 + 30*math.Sin(x/2)*math.Sin(z/2)), uint8(70 + 30*math.Sin(z/13)), 255}
}

// eyeAt circles the hills once in a run, looking at their middle.
func eyeAt(share float64) components.Transform {
	sin, cos := math.Sincos(2 * math.Pi * share)
	const radius, height = 0.62 * side, 0.42 * side
	return components.Transform{Position: [3]float64{side/2 + radius*sin, height, side/2 + radius*cos}, Yaw: 360 * share, Pitch: -42}
}

func (s *scene) Heights(context.Context, caches.TileKey) (*assets.HeightTile, error) {
	tile := new(assets.HeightTile)
	for i := range tile.Samples {
		tile.Samples[i] = float32(heightAt(i%assets.HeightSide-1, i/assets.HeightSide-1))
	}
	return tile, nil
}

func (s *scene) Image(_ context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	tile, rect := new(assets.ImageTile), s.TileRect(key)
	pixel := rect.Width() / assets.TileCells
	for row := -1; row <= assets.TileCells; row++ {
		for column := -1; column <= assets.TileCells; column++ {
			*tile.Pixel(column, row) = groundColour(rect.MinX+(float64(column)+0.5)*pixel, rect.MinZ+(float64(row)+0.5)*pixel)
		}
	}
	return tile, nil
}

var boxBounds = assets.Box{Min: [3]float64{-boxMetres / 2, -boxMetres / 2, -boxMetres / 2}, Max: [3]float64{boxMetres / 2, boxMetres / 2, boxMetres / 2}}

func (s *scene) Cell(context.Context, caches.TileKey) (*assets.Cell, error) {
	return &assets.Cell{Models: []assets.ModelRef{{Path: "box", Bounds: boxBounds}}, Placements: s.boxes}, nil
}

func (s *scene) Model(context.Context, string) (*assets.Model, error) {
	part := assets.BoxPart(boxBounds)
	part.Material.Texture = 1
	return &assets.Model{
		Levels:   []assets.Level{{Parts: []assets.Part{part}}},
		Textures: []assets.Texture{{Width: textureSide, Height: textureSide, Mips: [][]uint8{bricks()}}},
	}, nil
}

func bricks() (pixels []uint8) {
	for i := range textureSide * textureSide {
		if x, y := i%textureSide, i/textureSide; y%16 < 2 || (x+y/16*16)%32 < 2 {
			pixels = append(pixels, 255, 250, 240, 255)
		} else {
			pixels = append(pixels, 250, 120, 90, 255)
		}
	}
	return pixels
}
