package packread

import (
	"unsafe"

	"github.com/overland-engine/overland/assets/internal/cachelimit"
	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/internal/loadcache"
)

// defaultCacheBytes is the limit of a reader's caches until KeepAtMost is called on one of its sources.
const defaultCacheBytes = 16 << 20

func (r *Reader) createCaches() {
	r.pages = loadcache.New[packformat.File](0, func(page *packformat.Page) int64 {
		return int64(unsafe.Sizeof(*page)) + int64(cap(page.Entries))*int64(unsafe.Sizeof(packformat.Entry{}))
	})
	r.bundles = loadcache.New[packformat.File](0, func(bundle []byte) int64 { return int64(cap(bundle)) })
	r.limit = cachelimit.New(defaultCacheBytes, func(bytes int64) {
		// Every load reads index pages, so they have a cache of their own from which no bundle evicts them.
		pageBytes := bytes / 4
		r.pages.SetLimit(pageBytes)
		r.bundles.SetLimit(bytes - pageBytes)
	})
}
