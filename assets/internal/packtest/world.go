package packtest

import (
	"context"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// The models of [World]. They share one texture.
const (
	Hut   = `Village\Hut.glb`
	Tower = "tower.glb"
)

// CellZoom is the level of [World]'s cells.
const CellZoom = 3

// Source generates a world. The committed pack of format 1 holds its zero value, so that must not change.
type Source struct {
	// Raise lifts the terrain, in metres.
	Raise float32
}

// World returns a world with every kind of source, two levels deep.
func (s Source) World() *assets.World {
	return &assets.World{
		Name: "Tiny", Attribution: "Generated", OriginX: -256, OriginZ: 1024, Size: 512,
		MinHeight: float64(s.Raise) - 1, MaxHeight: float64(s.Raise) + 200, TerrainZoom: 1, ImageryZoom: 1,
		CellZooms: 1 << CellZoom, PlacementTop: 12, PlacementCount: 16, ModelCount: 2,
		HasWater: true, WaterLevel: 2.5, StartX: 10, StartZ: 1100, StartYaw: 45,
		Geo:     assets.Georeference{EPSG: assets.EPSGDegrees, Degrees: true, Easting: 11, Northing: 47, ScaleX: 76000, ScaleZ: 111000},
		Terrain: s, Imagery: s, Placements: s, Models: s,
	}
}

// Heights gives a slope with one hole in each tile, and lacks the south-east tile.
func (s Source) Heights(_ context.Context, key caches.TileKey) (*assets.HeightTile, error) {
	zoom, x, y := key.Unpack()
	if zoom > 1 || x+y == 2 {
		return nil, assets.ErrAbsent
	}
	tile := &assets.HeightTile{Slack: float32(1 - zoom)}
	for row := -1; row <= assets.TileCells+1; row++ {
		for column := -1; column <= assets.TileCells+1; column++ {
			tile.Set(column, row, s.Raise+float32((x*assets.TileCells+column+2*(y*assets.TileCells+row))<<(1-zoom))/8)
		}
	}
	tile.Set(7, 9, float32(math.NaN()))
	return tile, nil
}

// Image gives a gradient whose blue names the tile.
func (Source) Image(_ context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	if key.Zoom() > 1 {
		return nil, assets.ErrAbsent
	}
	tile := new(assets.ImageTile)
	for row := -1; row <= assets.TileCells; row++ {
		for column := -1; column <= assets.TileCells; column++ {
			*tile.Pixel(column, row) = [4]uint8{uint8(column), uint8(row), uint8(key), uint8(255 - row/64)}
		}
	}
	return tile, nil
}

// Cell gives a hut and a tower in each cell on the diagonal.
func (Source) Cell(_ context.Context, key caches.TileKey) (*assets.Cell, error) {
	zoom, x, y := key.Unpack()
	if zoom != CellZoom || x != y {
		return nil, assets.ErrAbsent
	}
	cell := &assets.Cell{Properties: assets.Properties{Names: []string{"Owner", "loot"}, Text: "JoZoëgold", Ends: []uint32{2, 2, 6, 10}}}
	for i, path := range []string{Hut, Tower} {
		model := triangle(path)
		cell.Models = append(cell.Models, assets.ModelRef{Path: path, Bounds: model.Bounds(), Bytes: 1000})
		cell.Placements = append(cell.Placements, assets.Placement{
			ID: uint64(2*x + i), Model: i,
			Position: mgl64.Vec3{float64(64*x - 250 + i), 3, float64(1030 + 64*y)}, Yaw: 30, Pitch: 2, Roll: -1, Scale: 1.5,
		})
	}
	return cell, nil
}

// Model gives a textured triangle.
func (Source) Model(_ context.Context, path string) (*assets.Model, error) {
	if path != Hut && path != Tower {
		return nil, assets.ErrAbsent
	}
	return triangle(path), nil
}

func triangle(path string) *assets.Model {
	part := assets.Part{
		Material: assets.Material{Texture: 1, WrapU: assets.Clamp, WrapV: assets.Mirror, AlphaCutoff: 0.5, TwoSided: path == Hut},
		Indices:  []uint32{0, 1, 2},
	}
	for i, position := range [][3]float32{{0, 0, 0}, {1, 0, 0}, {0, float32(len(path)) / 4, 0}} {
		part.Vertices = append(part.Vertices, assets.Vertex{
			Position: position, Normal: [3]float32{0, 0, 1}, UV: [2]float32(position[:]), Color: [4]uint8{200, 100, uint8(i), 255},
		})
	}
	return &assets.Model{
		Levels: []assets.Level{{Parts: []assets.Part{part}}, {Error: 0.25, Parts: []assets.Part{part}}},
		Textures: []assets.Texture{{Width: 2, Height: 2, Mips: [][]uint8{
			{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 9, 9, 9, 0}, {85, 85, 85, 191},
		}}},
	}
}
