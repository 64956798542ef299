package tiles

import (
	"context"
	"errors"
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// placed is a layer as one world sees it.
type placed[P any] struct {
	*layer[P]
	*frame
	// finer is how many levels of nodes are made below each tile that has no children.
	finer int
}

// deepestNode returns the depth in the world's quadtree of the last nodes that exist.
func (p placed[P]) deepestNode() int {
	return clamp(p.deepestLevel()+p.finer-p.rootLevel, 0, caches.MaxZoom)
}

func (p placed[P]) read(ctx context.Context, key caches.TileKey, first float64, count int) ([]reading[P], error) {
	n, inside := p.node(key, first, count, p.finer)
	if !inside {
		return nil, assets.ErrAbsent
	}
	return p.gather(ctx, n)
}

// heightSource has its samples on the corners of pixels, where each is the mean of four. So it goes
// one level finer than its tiles, to where samples fall on the pixels too and peaks have their height.
type heightSource struct{ placed[float32] }

func (s heightSource) Heights(ctx context.Context, key caches.TileKey) (*assets.HeightTile, error) {
	readings, err := s.read(ctx, key, -1, assets.HeightSide)
	if err != nil {
		return nil, err
	}
	return assets.Compute(ctx, func() (*assets.HeightTile, error) {
		tile := new(assets.HeightTile)
		fill(tile.Samples[:], noGround)
		s.sample(readings, func(column, row int, samples []float32) {
			copy(tile.Samples[row*assets.HeightSide+column:], samples)
		})
		if key.Zoom() < s.deepestNode() {
			tile.Slack = estimateSlack(tile, float32(s.info.TileSize(key.Zoom())/assets.TileCells))
		}
		return tile, nil
	})
}

// estimateSlack guesses, since knowing would take every deeper tile. Ground strays from a tile in
// proportion to the tile's steepest step, and even a level tile may have averaged away a hill.
func estimateSlack(tile *assets.HeightTile, cell float32) float32 {
	var steepest float32
	above, below := tile.Samples[:], tile.Samples[assets.HeightSide:]
	for row := 0; row < assets.HeightSide-1; row += 2 {
		above, below := above[row*assets.HeightSide:][:assets.HeightSide], below[row*assets.HeightSide:][:assets.HeightSide]
		for i := range assets.HeightSide - 1 {
			across, down := above[i+1]-above[i], below[i]-above[i]
			// A comparison passes over NaN, as max does not.
			if across > steepest || across < -steepest {
				steepest = max(across, -across)
			}
			if down > steepest || down < -steepest {
				steepest = max(down, -down)
			}
		}
	}
	const highestMountain = 9000
	return min(2*steepest+cell/8, highestMountain)
}

type imageSource struct {
	placed[colour]
	// wrapped is the layer as the part of the world east of the antimeridian sees it, or nil if there is no such part.
	wrapped *placed[colour]
}

func newImageSource(layer *layer[colour], info *assets.Info) imageSource {
	source := imageSource{placed: placed[colour]{layer: layer, frame: newFrame(info)}}
	if source.crossesAntimeridian() {
		source.wrapped = &placed[colour]{layer: layer, frame: source.shiftWest()}
	}
	return source
}

// overlaps reports whether the world's data overlaps a rectangle of the planet.
func (s imageSource) overlaps(area assets.Rect) bool {
	extent := s.info.Extent()
	return s.rectToPlanet(extent).Overlaps(area) || s.wrapped != nil && s.wrapped.rectToPlanet(extent).Overlaps(area)
}

func (s imageSource) Image(ctx context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	// Columns from splitColumn on are east of the antimeridian.
	splitColumn := assets.ImageSide
	if s.wrapped != nil {
		antimeridianX, _ := s.fromPlanet(point{1, 0.5})
		column, _ := s.info.CellPosition(key, antimeridianX, 0)
		splitColumn = int(clamp(math.Ceil(column+0.5), 0, assets.ImageSide))
	}
	var tile *assets.ImageTile
	for _, part := range [...]struct {
		source     *placed[colour]
		start, end int
	}{{&s.placed, 0, splitColumn}, {s.wrapped, splitColumn, assets.ImageSide}} {
		if part.start == part.end {
			continue
		}
		readings, err := part.source.read(ctx, key, -0.5, assets.ImageSide)
		if errors.Is(err, assets.ErrAbsent) {
			continue
		} else if err != nil {
			return nil, err
		}
		tile, err = assets.Compute(ctx, func() (*assets.ImageTile, error) {
			if tile == nil {
				tile = new(assets.ImageTile)
			}
			s.sample(readings, func(column, row int, samples []colour) {
				if start := max(column, part.start); start < min(column+len(samples), part.end) {
					copy(asColours(tile.Pixels[:])[row*assets.ImageSide:][start:part.end], samples[start-column:])
				}
			})
			return tile, nil
		})
		if err != nil {
			return nil, err
		}
	}
	if tile == nil {
		return nil, assets.ErrAbsent
	}
	return tile, nil
}
