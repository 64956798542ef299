package loader

import (
	"context"
	"errors"
	"math"
	"sync"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// Shadows fall across tiles, so they come from an ancestor that is as wide as the longest shadow,
// and from its three neighbours towards the sun. They are soft, and half that ancestor's samples do.
const (
	shadowCells = assets.TileCells / 2
	shadowSide  = shadowCells + 1
	shadowBytes = shadowSide * shadowSide

	// Going one cell east, away from the sun, its rays go this many cells north and down.
	rayNorth = assets.SunZ / -assets.SunX
	rayDown  = assets.SunY / -assets.SunX
)

// shadowTile holds how much of the sun each sample sees, out of 255.
type shadowTile [shadowSide * shadowSide]uint8

// shadowZoom returns the deepest level whose tiles are as wide as the world's longest shadow.
func shadowZoom(info *assets.Info, deepest int) int {
	zoom := 0
	for zoom < deepest && info.TileSize(zoom+1)*rayDown >= info.MaxHeight-info.MinHeight {
		zoom++
	}
	return zoom
}

// shadowOver returns the shadows that a tile is lit with, and whose they are.
func (l *Loader) shadowOver(ctx context.Context, key caches.TileKey) (caches.TileKey, *shadowTile, error) {
	if l.world.Terrain == nil || l.world.MaxHeight == l.world.MinHeight {
		return 0, nil, nil
	}
	return l.shadows.nearest(ctx, key.Ancestor(max(key.Zoom()-1, 0)))
}

// shadowField holds the heights of a tile, in its north-east quarter, and of those towards the sun.
type shadowField [(2*shadowCells + 1) * (2*shadowCells + 1)]float32

const fieldSide = 2*shadowCells + 1

// castShadows reads four height tiles at once. One that is broken or absent casts no shadow.
func (l *Loader) castShadows(ctx context.Context, key caches.TileKey) (*shadowTile, error) {
	zoom, x, y := key.Unpack()
	field := new(shadowField)
	var failures [4]error
	var all sync.WaitGroup
	for quarter := range 4 {
		east, south := quarter%2, quarter/2
		all.Go(func() {
			var tile *assets.HeightTile
			var own, from caches.TileKey
			if column, row := x+east-1, y+south; (column|row)>>zoom == 0 {
				own = caches.PackTileKey(zoom, column, row)
			}
			if own != 0 && l.world.TileRect(own).Overlaps(l.world.Extent()) {
				var err error
				from, tile, err = l.heights.nearest(ctx, own)
				if _, later := errors.AsType[*assets.TryAgainError](err); later || ctx.Err() != nil {
					failures[quarter] = err
				}
			}
			field.fill(east, south, own, from, tile)
		})
	}
	all.Wait()
	for _, err := range failures {
		if err != nil {
			return nil, err
		}
	}
	return assets.Compute(ctx, func() (*shadowTile, error) {
		return field.sweep(float32(l.world.TileSize(zoom) / shadowCells)), nil
	})
}

// fill writes one quarter. The tile's own quarter has the samples that the quarters share.
func (f *shadowField) fill(east, south int, key, from caches.TileKey, tile *assets.HeightTile) {
	west, north, side := key.Within(from)
	for j := south; j <= shadowCells; j++ {
		out := f[(south*shadowCells+j)*fieldSide+east*shadowCells:][:shadowCells+east]
		for i := range out {
			switch {
			case tile == nil:
				out[i] = float32(math.NaN())
			case key == from:
				out[i] = tile.At(2*i, 2*j)
			default:
				out[i] = float32(tile.Interpolate(west*assets.TileCells+2*side*float64(i), north*assets.TileCells+2*side*float64(j)))
			}
		}
	}
}

// sweep carries the top of the shadow from west to east, a column at a time.
func (f *shadowField) sweep(cell float32) *shadowTile {
	const none = -1e30
	shadows, penumbra := new(shadowTile), 0.3*cell
	var top [fieldSide + 1]float32
	for j := range top {
		top[j] = none
	}
	for i := range fieldSide {
		for j := range fieldSide {
			// Beside missing ground, the one ray that exists is followed.
			shade := top[j] + (top[j+1]-top[j])*rayNorth
			if shade < none/1e6 {
				shade = max(top[j], top[j+1])
			}
			shade -= cell * rayDown
			sun := float32(1)
			if height := f[j*fieldSide+i]; height >= shade {
				shade = height
			} else if height < shade { // not NaN
				sun = max(0, 1-(shade-height)/penumbra)
			}
			if top[j] = shade; i >= shadowCells && j <= shadowCells {
				shadows[j*shadowSide+i-shadowCells] = uint8(255*sun + 0.5)
			}
		}
	}
	return shadows
}

// sunlight reads a shadow tile at the pixels of a descendant. The zero value has no shadows.
type sunlight struct {
	shadows           *shadowTile
	west, north, side float64
}

func sunlightOn(key, shadowKey caches.TileKey, shadows *shadowTile) sunlight {
	west, north, side := key.Within(shadowKey)
	return sunlight{shadows, west, north, side}
}

func (s *sunlight) position(start float64, pixel int) (int, float32) {
	at := max(0, min((start+(float64(pixel)+0.5)/assets.TileCells*s.side)*shadowCells, shadowCells))
	first := min(int(at), shadowCells-1)
	return first, float32(at - float64(first))
}

// row fills the share of the sun that each pixel of a row sees, from column -1.
func (s *sunlight) row(sun *[assets.ImageSide]float32, row int) {
	if s.shadows == nil {
		for i := range sun {
			sun[i] = 1
		}
		return
	}
	j, down := s.position(s.north, row)
	upper, lower := s.shadows[j*shadowSide:], s.shadows[(j+1)*shadowSide:]
	at := func(i int) float32 { return (float32(upper[i]) + (float32(lower[i])-float32(upper[i]))*down) / 255 }
	step := float32(s.side / 2)
	position, cell := float32(s.west*shadowCells)-step/2, -1
	var left, rise float32
	for i := range sun {
		if now := max(0, min(int(position), shadowCells-1)); now != cell {
			cell, left = now, at(now)
			rise = at(now+1) - left
		}
		sun[i] = left + rise*(position-float32(cell))
		position += step
	}
}
