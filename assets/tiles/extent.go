package tiles

import (
	"context"
	"slices"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

// settleExtent refines the rectangle around the listed leaves, and returns the samples with any more
// that it decoded. The metadata is believed only where it agrees with the tiles, since writers often
// leave a default there, or swap longitude and latitude.
func (p *Pyramid) settleExtent(ctx context.Context, samples []sample) []sample {
	_, shallowest := p.index.leaves()
	tile, stated := planet().TileSize(shallowest), p.Bounds.rect()
	if !p.Bounds.Valid() || !holds(p.extent.Padded(tile), stated) || !holds(stated.Padded(tile), p.extent) {
		samples = p.widenExtent(ctx, shallowest-1, samples)
	}
	if p.Bounds.Valid() && stated.Overlaps(p.extent) && holds(stated.Padded(tile), p.extent) {
		p.extent = p.extent.Intersect(stated)
	}
	if p.detail.Overlaps(p.extent) && p.focus == middle(p.detail) {
		p.focus = middle(p.detail.Intersect(p.extent))
	}
	return samples
}

func holds(outer, inner assets.Rect) bool { return outer.Intersect(inner) == inner }

// widenExtent looks at coarse tiles that reach beyond the leaves. There they may be mere padding, or
// ground with no deeper tiles, such as open sea. Ground that goes on and on is that of a larger map
// from which the leaves were taken, and is left out.
func (p *Pyramid) widenExtent(ctx context.Context, zoom int, samples []sample) []sample {
	const mostWidening = 4
	leaves := p.extent
	for zoom >= 0 {
		keys := p.overview(zoom)
		if keys[0].Zoom() > zoom {
			break
		}
		zoom = keys[0].Zoom() - 1
		unread := slices.DeleteFunc(slices.Clone(keys), func(key caches.TileKey) bool {
			return slices.ContainsFunc(samples, func(s sample) bool { return s.key == key })
		})
		more, _ := p.decodeAll(ctx, p.fetchAll(ctx, unread)) // A broken tile is reported when it is drawn.
		samples = append(samples, more...)
		before := p.extent
		for _, s := range samples {
			if slices.Contains(keys, s.key) {
				p.extent = union(p.extent, p.groundBeyond(s, before))
			}
		}
		if max(p.extent.Width(), p.extent.Depth()) > mostWidening*max(leaves.Width(), leaves.Depth()) {
			p.extent = leaves
			break
		}
		if p.extent == before {
			break
		}
	}
	return samples
}

// trimOutline takes the padding off an extent that is known only from a few coarse tiles, and returns
// the samples with those.
func (p *Pyramid) trimOutline(ctx context.Context, samples []sample) []sample {
	outline, _ := p.decodeAll(ctx, p.outline) // A broken tile is reported when it is drawn.
	var ground assets.Rect
	for _, s := range outline {
		ground = union(ground, p.groundBeyond(s, assets.Rect{}))
	}
	if len(outline) == len(p.outline) && ground.Contains(p.focus.x, p.focus.y) {
		p.extent = p.extent.Intersect(ground.Padded(rectOf(outline[0].key).Width() / 64))
		p.detail = p.extent
	}
	p.outline = nil
	return append(samples, outline...)
}

// groundBeyond returns the rectangle around a tile's pixels that lie well outside known and are not
// padding.
func (p *Pyramid) groundBeyond(s sample, known assets.Rect) (found assets.Rect) {
	const blur = 8 // pixels, over which resampling and JPEG spread an edge
	rect := rectOf(s.key)
	if holds(known, rect) {
		return found
	}
	pixel := rect.Width() / float64(s.side())
	known = known.Padded(blur * pixel)
	step := min(4, s.side())
	s.eachPixel(step, func(column, row int, value colour) {
		if column%step != 0 {
			return
		}
		x, y := rect.MinX+float64(column)*pixel, rect.MinZ+float64(row)*pixel
		if !known.Contains(x, y) && !p.isPadding(value) {
			found = union(found, assets.Rect{MinX: x, MinZ: y, MaxX: x + float64(step)*pixel, MaxZ: y + float64(step)*pixel})
		}
	})
	return found
}

func (p *Pyramid) isPadding(pixel colour) bool {
	if p.decoder != nil {
		height := p.decoder.decodePixel(pixel)
		return isNaN(height) || height == 0
	}
	const nearly = 6
	return pixel[3] == 0 || max(pixel[0], pixel[1], pixel[2]) <= nearly || min(pixel[0], pixel[1], pixel[2]) >= 255-nearly
}
