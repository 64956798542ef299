package tiles

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/retry"
)

const (
	// deepestSought is as deep as map servers go.
	deepestSought = 22
	// With no MaxZoom, a server is taken to go this deep somewhere.
	usualElevationZoom, usualImageryZoom = 15, 19
	// mostExplored bounds the search for the edges of a pyramid that starts below zoom 0.
	mostExplored = 256
)

// mayExist counts a tile as one that exists if the server was busy or unreachable.
func (f fetched) mayExist() bool {
	return f.err == nil || retry.IsPassing(f.err) && !retry.MayPersist(f.err)
}

// isRejected reports whether the server gave a complete response that is neither a tile nor an absence.
func (f fetched) isRejected() bool {
	return !f.mayExist() && !errors.Is(f.err, assets.ErrAbsent)
}

// search learns what it can of a store that cannot be listed. Given a place, it takes one round trip,
// for the tiles over that place, which the first view needs anyway.
func (p *Pyramid) search(ctx context.Context, options Options) ([]sample, error) {
	p.extent, p.bounded = p.index.reach, options.Bounds.Valid()
	switch {
	case options.Near != nil:
		p.focus = options.Near.point().within(p.extent)
	case p.bounded:
		p.focus = middle(p.extent)
	default:
		if err := p.descend(ctx); err != nil {
			return nil, err
		}
	}
	keys := make([]caches.TileKey, min(p.index.deepest, max(deepestSought, p.index.shallowest))+1)
	for zoom := range keys {
		keys[zoom] = p.focus.tile(zoom)
	}
	column := p.fetchAll(ctx, keys)
	found := slices.DeleteFunc(slices.Clone(column), func(f fetched) bool { return f.err != nil })
	if len(found) == 0 {
		place := p.focus.lonLat()
		return nil, firstFailure(column, p.errorf("the server has no tile at %.4f, %.4f; check the URL, or set start.lonlat to a position that has tiles", place.Lon, place.Lat))
	}
	deepest := found[len(found)-1].key
	p.detail = p.extent
	if options.MaxZoom == nil {
		p.index.confirmed = deepest.Zoom()
	}
	if last := column[len(column)-1]; options.MaxZoom == nil && last.isRejected() && !abortsOpening(p.fetchError) {
		p.index.deepest = deepest.Zoom()
		p.fetchError = nil
		p.Notes = append(p.Notes, firstFailure(column[deepest.Zoom():], nil).Error()+"; taking that for the end of the zooms, which max_zoom would state")
	}
	top := slices.IndexFunc(column, fetched.mayExist)
	if err := firstFailure(column[:top], nil); err != nil {
		p.Notes = append(p.Notes, err.Error())
	}
	if err := p.listTop(ctx, column[top].key); err != nil {
		return nil, err
	}
	// The coarsest shows the whole, and one a little above the deepest shows the heights around the start.
	chosen := []fetched{found[0], found[max(len(found)-5, 0)], found[len(found)-1]}
	return p.decodeAll(ctx, slices.CompactFunc(chosen, func(a, b fetched) bool { return a.key == b.key }))
}

func firstFailure(answers []fetched, otherwise error) error {
	for _, a := range answers {
		if errors.Is(a.err, web.ErrForbidden) || errors.Is(a.err, web.ErrEmptyBody) {
			return fmt.Errorf("%w; if the server gives that response for absent tiles, set start.lonlat or bounds to a position that has tiles", a.err)
		}
		if a.err != nil && !errors.Is(a.err, assets.ErrAbsent) {
			return a.err
		}
	}
	return otherwise
}

// assumeDepth allows for deeper tiles elsewhere than were found at the start.
func (p *Pyramid) assumeDepth() {
	usual := usualImageryZoom
	if p.Encoding != "" {
		usual = usualElevationZoom
	}
	p.index.deepest = min(p.index.deepest, max(p.index.confirmed+1, usual))
}

// descend finds the data from the coarsest zoom. It follows every tile while they are few, which gives the
// extent, and then the largest file, since sea and padding compress to almost nothing.
func (p *Pyramid) descend(ctx context.Context) error {
	var responses []fetched
	if top := tilesOver(planet(), p.index.shallowest, p.extent); top.count() <= mostExplored {
		responses = p.fetchAll(ctx, top.keys(mostExplored))
	}
	// failedArea has the tiles that failed beside others that did not. They may exist, so the extent keeps them.
	var failedArea assets.Rect
	selectFound := func(responses []fetched) (found []fetched) {
		var failed []caches.TileKey
		for _, f := range responses {
			if f.err == nil {
				found = append(found, f)
			} else if !errors.Is(f.err, assets.ErrAbsent) {
				failed = append(failed, f.key)
			}
		}
		if len(found) > 0 {
			failedArea = union(failedArea, rectAround(failed))
		}
		return found
	}
	level := selectFound(responses)
	if len(level) == 0 {
		return firstFailure(responses, p.errorf("no tile was found at zoom %d; check the URL, or set start.lonlat or bounds to a position that has tiles", p.index.shallowest))
	}
	p.extent, p.bounded = union(rectAround(keysOf(level)), failedArea), true
	widest := level
	following := len(level) <= overviewTiles
	if !following {
		level = []fetched{largest(level)}
	}
	for level[0].key.Zoom() < min(p.index.deepest, deepestSought) {
		var children []caches.TileKey
		for _, parent := range level {
			quarters := parent.key.Children()
			children = append(children, quarters[:]...)
		}
		next := selectFound(p.fetchAll(ctx, children))
		if len(next) == 0 {
			break
		}
		if level = next; following {
			p.extent, widest = union(rectAround(keysOf(level)), failedArea), level
		} else if p.extent != rectOf(caches.RootKey) && failedArea == (assets.Rect{}) {
			p.outline = widest
		}
		if following = following && len(level) <= overviewTiles; !following {
			level = []fetched{largest(level)}
		}
	}
	if p.focus = middle(rectAround(keysOf(level))); !slices.Contains(keysOf(level), p.focus.tile(level[0].key.Zoom())) {
		p.focus = middle(rectOf(largest(level).key))
	}
	return ctx.Err()
}

func largest(level []fetched) fetched {
	return slices.MaxFunc(level, func(a, b fetched) int { return cmp.Compare(len(a.data), len(b.data)) })
}

func keysOf(level []fetched) []caches.TileKey {
	keys := make([]caches.TileKey, len(level))
	for i, f := range level {
		keys[i] = f.key
	}
	return keys
}

// listTop lists the coarsest zoom, given one of its tiles: by the bounds if there are any, and
// otherwise by spreading from that tile.
func (p *Pyramid) listTop(ctx context.Context, known caches.TileKey) error {
	zoom := known.Zoom()
	if all := tilesOver(planet(), zoom, p.extent); p.bounded || zoom == 0 {
		if all.count() > MaxTopTiles {
			return p.errorf("the coarsest zoom, %d, has more than %d tiles within bounds; set smaller bounds", zoom, MaxTopTiles)
		}
		p.index.addLevel(zoom, all.keys(MaxTopTiles))
		return nil
	}
	exists := map[caches.TileKey]bool{known: true}
	tops, edge := []caches.TileKey{known}, []caches.TileKey{known}
	for len(edge) > 0 && len(tops) <= mostExplored {
		ring := map[caches.TileKey]bool{}
		for _, key := range edge {
			for _, beside := range tilesOver(planet(), zoom, rectOf(key).Padded(planet().TileSize(zoom))).keys(math.MaxInt) {
				if _, asked := exists[beside]; !asked {
					ring[beside] = true
				}
			}
		}
		edge = nil
		for _, f := range p.fetchAll(ctx, slices.Sorted(maps.Keys(ring))) {
			if exists[f.key] = f.mayExist(); exists[f.key] {
				edge = append(edge, f.key)
			} else if retry.MayPersist(f.err) {
				// The tile stays in the world, so that a bake fails on it, but the search does not spread from it.
				tops = append(tops, f.key)
			}
		}
		tops = append(tops, edge...)
	}
	if len(edge) > 0 {
		p.notef("the coarsest zoom is %d, so only %d tiles around the start are used; set bounds for more", zoom, len(tops))
	}
	p.index.addLevel(zoom, tops)
	p.extent, p.bounded = rectAround(tops), true
	p.detail = p.extent
	return ctx.Err()
}
