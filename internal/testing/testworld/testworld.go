// Package testworld builds worlds from plain functions, for tests that need to know the right answer.
package testworld

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
)

// Source is every source of one world. Its fields may change between loads.
type Source struct {
	assets.Info
	Height func(x, z float64) float64
	// Colour is nil for a world with no imagery.
	Colour func(key caches.TileKey, x, z float64) [4]uint8
	// Baked and Live make the models, by their normalised paths.
	Baked, Live map[string]func() *assets.Model
	// Properties are given to every cell.
	Properties assets.Properties
	// Fault, if set, is asked before each answer, and what it returns is the answer.
	Fault func(ctx context.Context, asked components.Subject) error

	cells map[caches.TileKey]*assets.Cell
	mutex sync.Mutex
	asked map[components.Subject]int
}

// New returns a square world with terrain down to a zoom. Its heights must lie from low to high.
func New(size float64, zoom int, low, high float64, height func(x, z float64) float64) *Source {
	return &Source{
		Name: "test", Size: size, TerrainZoom: zoom, MinHeight: low, MaxHeight: high, StartX: size / 2, StartZ: size / 2,
		Height: height,
		Baked:  map[string]func() *assets.Model{}, Live: map[string]func() *assets.Model{},
		cells: map[caches.TileKey]*assets.Cell{}, asked: map[components.Subject]int{},
	}
}

// Hills returns 16 km of rolling ground with 2 m between samples. It is quick to compute.
func Hills() *Source {
	wave := func(position, length float64) float64 {
		phase := position/length - math.Floor(position/length)
		return 4 * phase * (1 - phase)
	}
	return New(16384, 5, 0, 330, func(x, z float64) float64 {
		return 300*wave(x, 4096)*wave(z, 2048) + 30*wave(x+z, 256)
	})
}

// Level returns ground at height 0, of one tile.
func Level(size float64) *Source {
	return New(size, 0, 0, 0, func(_, _ float64) float64 { return 0 })
}

// World returns the world that the source describes now.
func (s *Source) World() *assets.World {
	w := &assets.World{
		Info: s.Info, Terrain: s, Placements: s,
		Models:     models{s, components.KindBakedModel},
		LiveModels: models{s, components.KindLiveModel},
	}
	if s.Colour != nil {
		w.Imagery = s
	}
	return w
}

// Asked returns how often the source has been asked for something. Heights count as a chunk, and
// an image as a tile.
func (s *Source) Asked(subject components.Subject) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.asked[subject]
}

// ForgetAsked starts the counts again, and frees their memory.
func (s *Source) ForgetAsked() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.asked = map[components.Subject]int{}
}

func (s *Source) ask(ctx context.Context, subject components.Subject) error {
	s.mutex.Lock()
	s.asked[subject]++
	s.mutex.Unlock()
	if s.Fault == nil {
		return nil
	}
	return s.Fault(ctx, subject)
}

// Heights implements [assets.HeightSource]. Its slack is measured at the middle of some cells.
func (s *Source) Heights(ctx context.Context, key caches.TileKey) (*assets.HeightTile, error) {
	if err := s.ask(ctx, components.Subject{Kind: components.KindChunk, Key: key}); err != nil {
		return nil, err
	}
	tile, rect, data := new(assets.HeightTile), s.TileRect(key), s.Extent()
	step := rect.Width() / assets.TileCells
	for row := -1; row < assets.HeightSide-1; row++ {
		for column := -1; column < assets.HeightSide-1; column++ {
			height := math.NaN()
			if x, z := rect.MinX+float64(column)*step, rect.MinZ+float64(row)*step; data.Contains(x, z) {
				height = s.Height(x, z)
			}
			tile.Set(column, row, float32(height))
		}
	}
	for at := 0.5; at < assets.TileCells && key.Zoom() < s.TerrainZoom; at++ {
		if stray := float32(2 * math.Abs(tile.Interpolate(at, at)-s.Height(rect.MinX+at*step, rect.MinZ+at*step))); stray > tile.Slack {
			tile.Slack = stray
		}
	}
	return tile, nil
}

// Image implements [assets.ImageSource].
func (s *Source) Image(ctx context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	if err := s.ask(ctx, components.Subject{Kind: components.KindTile, Key: key}); err != nil {
		return nil, err
	}
	tile, rect := new(assets.ImageTile), s.TileRect(key)
	step := rect.Width() / assets.TileCells
	for row := -1; row <= assets.TileCells; row++ {
		for column := -1; column <= assets.TileCells; column++ {
			*tile.Pixel(column, row) = s.Colour(key, rect.MinX+(float64(column)+0.5)*step, rect.MinZ+(float64(row)+0.5)*step)
		}
	}
	return tile, nil
}

// Place lists a placement in the cells given, or else in the one that suits its size.
func (s *Source) Place(id uint64, path string, bounds assets.Box, at assets.Transform, cells ...caches.TileKey) {
	if len(cells) == 0 {
		cells = append(cells, s.CellFor(at.Bound(bounds)))
	}
	ref := assets.ModelRef{Path: path, Bounds: bounds}
	for _, key := range cells {
		cell := s.cells[key]
		if cell == nil {
			cell = new(assets.Cell)
			s.cells[key] = cell
		}
		if !slices.Contains(cell.Models, ref) {
			cell.Models = append(cell.Models, ref)
		}
		cell.Placements = append(cell.Placements, assets.Placement{ID: id, Model: slices.Index(cell.Models, ref), Transform: at})
		s.CellZooms |= 1 << key.Zoom()
	}
	s.PlacementCount++
	s.PlacementTop = max(s.PlacementTop, at.Bound(bounds).Max[1])
}

// ClearPlacements empties every cell.
func (s *Source) ClearPlacements() { clear(s.cells) }

// Cell implements [assets.PlacementSource].
func (s *Source) Cell(ctx context.Context, key caches.TileKey) (*assets.Cell, error) {
	if err := s.ask(ctx, components.Subject{Kind: components.KindCell, Key: key}); err != nil {
		return nil, err
	}
	cell := s.cells[key]
	if cell == nil {
		return nil, assets.ErrAbsent
	}
	return &assets.Cell{Models: slices.Clone(cell.Models), Placements: slices.Clone(cell.Placements), Properties: s.Properties}, nil
}

type models struct {
	source *Source
	kind   components.Kind
}

func (m models) Model(ctx context.Context, path string) (*assets.Model, error) {
	name := assets.NormalisePath(path)
	if err := m.source.ask(ctx, components.Subject{Kind: m.kind, Path: name}); err != nil {
		return nil, err
	}
	if m.kind == components.KindLiveModel {
		if build := m.source.Live[name]; build != nil {
			return build(), nil
		}
		return nil, fmt.Errorf("%s: %w", path, assets.ErrAbsent)
	}
	if build := m.source.Baked[name]; build != nil {
		return build(), nil
	}
	return nil, assets.ErrAbsent
}
