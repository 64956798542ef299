package tiles

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"sync"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/retry"
)

// Content is what a pyramid's tiles hold.
type Content int

// The contents. Either is told from the metadata or the pixels, and is imagery if in doubt.
const (
	Either Content = iota
	Imagery
	Elevation
)

// Options say what a store cannot. The zero value is ready to use.
type Options struct {
	Content Content
	// Encoding overrides the metadata. If neither gives one, it is told from the pixels.
	Encoding Encoding
	// EncodingFactors, if set, override the metadata's, and make the default of Encoding [Custom].
	EncodingFactors EncodingFactors
	// Bounds, if set, leaves out the ground beyond it.
	Bounds Bounds
	// MinZoom leaves out coarser tiles. Those levels are then made by halving.
	MinZoom int
	// MaxZoom, if set, leaves out deeper tiles. It saves a server requests for tiles that it lacks.
	MaxZoom *int
	// Near is a place that has tiles. It saves searching a store that is not a [Catalogue].
	Near *LonLat
}

// Pyramid is a store whose extent, tile size and content are known. It is safe for concurrent use.
type Pyramid struct {
	Metadata
	// Notes are one-line messages about what was assumed or is amiss.
	Notes []string

	*reader
	// One of these is set.
	heights *layer[float32]
	colours *layer[colour]
	// decoder is nil for imagery.
	decoder *heightDecoder
	// fetchError is a transient failure that outlasted its retries while the pyramid was opened. One for which
	// abortsOpening is true takes precedence.
	fetchError error

	// extent has ground, as far as is known: bounded is false if it is the planet for want of better.
	extent  assets.Rect
	bounded bool
	// outline is the coarse tiles that gave a server's extent, if it has deeper ones.
	outline []fetched
	// focus is the middle of the deepest data, which lies within detail.
	focus  point
	detail assets.Rect
	// low and high are the heights that were seen.
	low, high float64
}

// sample is a tile that was decoded to learn about the pyramid.
type sample struct {
	key caches.TileKey
	picture
}

// Open surveys a store, in a time that does not grow with its size. The pyramid owns the store, and
// closes it if Open fails. An error is one line that names the store.
func Open(ctx context.Context, store Store, options Options) (*Pyramid, error) {
	p := &Pyramid{Metadata: store.Metadata(), reader: newReader(store)}
	if err := p.open(ctx, options); err != nil {
		return nil, errors.Join(err, store.Close())
	}
	return p, nil
}

func (p *Pyramid) open(ctx context.Context, options Options) (err error) {
	if options.MaxZoom != nil {
		p.index.deepest = clamp(*options.MaxZoom, 0, MaxZoom)
	}
	p.index.shallowest = max(options.MinZoom, 0)
	if p.index.shallowest > p.index.deepest {
		return p.errorf("the coarsest zoom is %d, but the deepest zoom to use is %d; raise max_zoom", options.MinZoom, p.index.deepest)
	}
	if options.Bounds != (Bounds{}) {
		if !options.Bounds.Valid() {
			return p.errorf("bounds is %v; expected west, south, east and north, in degrees", options.Bounds)
		}
		p.index.reach = options.Bounds.rect()
	}
	var samples []sample
	catalogue, listed := p.store.(Catalogue)
	if listed {
		samples, err = p.survey(ctx, catalogue)
	} else {
		samples, err = p.search(ctx, options)
	}
	if err != nil {
		return err
	}
	side := 0
	for _, s := range samples {
		side = max(side, s.side())
	}
	if err := p.chooseEncoding(options, samples); err != nil {
		return p.errorf("%w", err)
	}
	if p.Encoding != "" {
		p.decoder = newHeightDecoder(p.Encoding, p.EncodingFactors)
	}
	if listed {
		samples = p.settleExtent(ctx, samples)
	} else {
		samples = p.trimOutline(ctx, samples)
		if options.MaxZoom == nil {
			p.assumeDepth()
		}
	}
	if abortsOpening(p.fetchError) {
		return p.fetchError
	}
	if p.fetchError != nil {
		p.Notes = append(p.Notes, p.fetchError.Error()+"; the extent and the zooms are estimated without that tile")
	}
	if !p.extent.Overlaps(p.index.reach) {
		return p.errorf("the source has no tiles within bounds %v", options.Bounds)
	}
	p.extent = p.extent.Intersect(p.index.reach)
	p.focus = p.focus.within(p.extent)
	if p.index.topsBelow[caches.RootKey] > mostReduced {
		p.notef("the coarsest zoom has %d tiles, so distant views are only sketched; add coarser zooms", p.index.topsBelow[caches.RootKey])
	}
	p.addLayer(max(bits.Len(uint(side/blockSide))-1, 0), samples)
	return ctx.Err()
}

func (p *Pyramid) addLayer(shift int, samples []sample) {
	if p.Encoding == "" {
		p.colours = newLayer(p.reader, colours{}, shift, samples)
		return
	}
	p.heights = newLayer(p.reader, heights{p.decoder}, shift, samples)
	if seen := p.decoder.examine(samples, 2); seen.low <= seen.high {
		p.low, p.high = float64(seen.low), float64(seen.high)
	}
	if samples[0].lossy() {
		p.notef("the tiles are compressed with loss, which turns into spikes; use PNG or lossless WebP")
	}
}

// Content returns [Imagery] or [Elevation].
func (p *Pyramid) Content() Content {
	if p.heights != nil {
		return Elevation
	}
	return Imagery
}

// Middle returns the middle of the deepest data.
func (p *Pyramid) Middle() LonLat { return p.focus.lonLat() }

// Close closes the store.
func (p *Pyramid) Close() error { return p.store.Close() }

func (p *Pyramid) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p.Label, fmt.Errorf(format, args...))
}

func (p *Pyramid) notef(format string, args ...any) {
	p.Notes = append(p.Notes, p.Label+": "+fmt.Sprintf(format, args...))
}

// fetched is the store's answer for one tile.
type fetched struct {
	key  caches.TileKey
	data []byte
	err  error
}

// fetchAll asks for tiles at once, and waits out passing failures.
func (p *Pyramid) fetchAll(ctx context.Context, keys []caches.TileKey) []fetched {
	answers := make([]fetched, len(keys))
	if abortsOpening(p.fetchError) {
		for i, key := range keys {
			answers[i] = fetched{key, nil, p.fetchError}
		}
		return answers
	}
	var group sync.WaitGroup
	for i, key := range keys {
		group.Go(func() {
			data, err := retry.For(ctx, retry.Opening, func() ([]byte, error) { return p.tile(ctx, key) })
			answers[i] = fetched{key, data, err}
		})
	}
	group.Wait()
	for _, a := range answers {
		if retry.IsPassing(a.err) && (p.fetchError == nil || abortsOpening(a.err)) {
			p.fetchError = a.err
		}
	}
	return answers
}

// abortsOpening reports whether err applies to the whole server: a refused key, or a long Retry-After.
func abortsOpening(err error) bool {
	transient, ok := errors.AsType[*assets.TryAgainError](err)
	return ok && (transient.After > retry.Opening || errors.Is(err, web.ErrForbidden) || errors.Is(err, web.ErrEmptyBody))
}

// decodeAll returns the tiles that can be decoded or, if none can, the first reason.
func (p *Pyramid) decodeAll(ctx context.Context, answers []fetched) (samples []sample, err error) {
	pictures, errs := make([]picture, len(answers)), make([]error, len(answers))
	var group sync.WaitGroup
	for i, a := range answers {
		if errs[i] = a.err; a.err == nil {
			group.Go(func() { pictures[i], errs[i] = p.decode(ctx, a.key, a.data) })
		}
	}
	group.Wait()
	for i, a := range answers {
		if errs[i] == nil {
			samples = append(samples, sample{a.key, pictures[i]})
		} else if !errors.Is(errs[i], assets.ErrAbsent) {
			err = cmp.Or(err, errs[i])
		}
	}
	if len(samples) > 0 {
		return samples, nil
	}
	return nil, cmp.Or(err, p.errorf("the tiles are empty"))
}
