package flat

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"unsafe"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/internal/loadcache"
)

// Until KeepAtMost is called, the cache's limit is defaultCacheBytes or defaultMinChunkCount chunks,
// whichever is larger. A tile at the corner of a chunk reads four chunks.
const (
	defaultCacheBytes    = 32 << 20
	defaultMinChunkCount = 4
)

// store reads chunks as images whose bounds are their place in the world. An absent one is nil.
type store struct {
	Chunks
	// cache is keyed by column and row. Neighbouring tiles read the same chunks.
	cache *loadcache.Cache[image.Point, *image.NRGBA]
}

func newStore(source Chunks) *store {
	entryBytes := 4*int64(source.Size.X*source.Size.Y) + chunkHeaderBytes + loadcache.EntryOverheadBytes
	limit := max(defaultCacheBytes, defaultMinChunkCount*entryBytes)
	return &store{Chunks: source, cache: loadcache.New[image.Point](limit, getChunkBytes)}
}

const chunkHeaderBytes = int64(unsafe.Sizeof(image.NRGBA{}))

func getChunkBytes(chunk *image.NRGBA) int64 {
	if chunk == nil {
		return 0
	}
	return chunkHeaderBytes + int64(len(chunk.Pix))
}

// KeepAtMost implements [assets.Keeper].
func (s *store) KeepAtMost(bytes int64) { s.cache.SetLimit(bytes) }

func (s *store) invalidateAll() {
	s.cache.RemoveFunc(func(image.Point) bool { return true })
}

// getChunk returns a cached chunk, which the caller must not modify.
func (s *store) getChunk(ctx context.Context, position image.Point) (*image.NRGBA, error) {
	return s.cache.GetOrLoad(ctx, position, s.read)
}

// read calls the user's code on a goroutine of ours, where the engine cannot catch its panic.
func (s *store) read(ctx context.Context, place image.Point) (chunk *image.NRGBA, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			chunk, err = nil, fmt.Errorf("chunk %d, %d: the source panicked: %v", place.X, place.Y, cause)
		}
	}()
	loaded, err := s.Load(ctx, place.X, place.Y)
	switch {
	case errors.Is(err, assets.ErrAbsent):
		return nil, nil
	case err != nil:
		return nil, err
	case loaded == nil:
		return nil, fmt.Errorf("chunk %d, %d: the source returned neither an image nor an error; for no chunk, return assets.ErrAbsent", place.X, place.Y)
	}
	from := loaded.Bounds()
	if from.Dx() > s.Size.X || from.Dy() > s.Size.Y {
		return nil, fmt.Errorf("chunk %d, %d: the image is %d×%d; make the image no larger than the chunks' Size, %d×%d", place.X, place.Y, from.Dx(), from.Dy(), s.Size.X, s.Size.Y)
	}
	if from.Empty() {
		return nil, nil
	}
	return assets.Compute(ctx, func() (*image.NRGBA, error) {
		chunk := image.NewNRGBA(from.Sub(from.Min).Add(image.Pt(place.X*s.Size.X, place.Y*s.Size.Y)))
		copyPixels(chunk, loaded)
		return chunk, nil
	})
}

// copyPixels is quick for the two usual forms, which package draw converts a pixel at a time.
func copyPixels(chunk *image.NRGBA, from image.Image) {
	same, ok := from.(*image.NRGBA)
	if rgba, premultiplied := from.(*image.RGBA); premultiplied && rgba.Opaque() {
		same, ok = (*image.NRGBA)(rgba), true
	}
	if !ok {
		draw.Draw(chunk, chunk.Rect, from, from.Bounds().Min, draw.Src)
		return
	}
	for y := range chunk.Rect.Dy() {
		copy(chunk.Pix[y*chunk.Stride:], rowOf(same, same.Rect, same.Rect.Min.Y+y))
	}
}
