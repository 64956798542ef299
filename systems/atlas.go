package systems

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/systems/internal/budget"
)

// pageSizes is in descending order. The edges are powers of two, because devices round images up to those.
var pageSizes = [...]Page{{8192, 8192}, {8192, 4096}, {4096, 4096}, {4096, 2048}, {2048, 2048}, {2048, 1024}}

// eagerAtlasBytes is the size up to which the atlas is allocated in full for the first camera.
const eagerAtlasBytes = 256 << 20

var errNoMemoryForAtlas = errors.New("pinned and essential assets leave no memory for the tile atlas: the ground is drawn without imagery")

// atlas allocates the pages that hold tiles. It has half of the budget, or less if the world has too few
// tiles to fill that. Its size therefore does not depend on where a viewer has been.
type atlas struct {
	device   Device
	requests *requestTable
	// layers is nil while there is no page.
	layers *caches.TileLayerCache
	// refusedPageBytes is the size of the smallest page that the device has refused, or 0.
	refusedPageBytes int64
	// blockedBytes is the size of a page for which too little memory could be freed, or 0.
	blockedBytes int64
	// isUnavailable is true if even the smallest first page did not fit after the terrain had made room.
	isUnavailable bool
}

// isBlocked reports whether the first page is waiting for memory.
func (a *atlas) isBlocked() bool { return a.layers == nil && a.blockedBytes > 0 }

// hasLayerFor reports whether key has a layer or could be given one.
func (a *atlas) hasLayerFor(key caches.TileKey) bool {
	layerCount, _ := a.getCapacity()
	if _, isResident := a.findLayer(key); isResident || layerCount > 0 && a.layers.PinnedKeyCount() <= layerCount {
		return true
	}
	for layer := range layerCount {
		if !a.layers.IsPinned(layer) {
			return true
		}
	}
	return false
}

// getCapacity returns the number of layers, and how many of them stay unpinned for tiles that arrive.
func (a *atlas) getCapacity() (layerCount, reservedCount int) {
	if a.layers == nil {
		return 0, 0
	}
	return a.layers.Capacity(), max(4, a.layers.Capacity()/16)
}

func (a *atlas) findLayer(key caches.TileKey) (layer int, isResident bool) {
	if a.layers == nil {
		return 0, false
	}
	return a.layers.Peek(key)
}

// getUnallocatedBytes returns the memory that terrain must leave for a page that is yet to be added.
func (a *atlas) getUnallocatedBytes() int64 {
	if a.layers == nil {
		return max(a.blockedBytes, pageSizes[len(pageSizes)-1].Bytes())
	}
	return a.blockedBytes
}

// isOversized reports whether the atlas exceeds its part of a lowered budget.
func (a *atlas) isOversized() bool {
	return a.requests.budget.GetCharged(budget.Atlas) > a.requests.budget.GetTarget()/2
}

// addPage adds the next page, and reports whether it did. The world has worldTileCount tiles. Beyond
// eagerAtlasBytes, a page is added only if every layer is used or lacksTiles is true.
func (a *atlas) addPage(worldTileCount int64, lacksTiles bool) bool {
	memory := a.requests.budget
	allocatedBytes := memory.GetCharged(budget.Atlas)
	layerCount, reservedCount := a.getCapacity()
	if allocatedBytes >= eagerAtlasBytes && !lacksTiles && a.layers.Len() < layerCount {
		return false
	}
	maxPageBytes := min(memory.GetTarget()/2-allocatedBytes, cmp.Or(a.refusedPageBytes, math.MaxInt64)-1)
	page, found := choosePage(maxPageBytes, worldTileCount+int64(max(reservedCount, 4)-layerCount))
	if !found {
		a.blockedBytes = 0
	}
	for found && !a.reserveBytes(page.Bytes()) {
		if a.blockedBytes == 0 { // the next selection leaves room for the page
			a.blockedBytes = page.Bytes()
			return false
		}
		page, found = choosePage(page.Bytes()-1, math.MaxInt64)
	}
	if !found {
		if a.isBlocked() {
			a.isUnavailable = true
			a.requests.reporter.report(errNoMemoryForAtlas)
		}
		return false
	}
	a.blockedBytes = 0
	a.isUnavailable = false
	if err := a.device.AddPage(page); err != nil {
		a.refusedPageBytes = page.Bytes()
		if _, hasSmallerPage := choosePage(page.Bytes()-1, 1); !hasSmallerPage {
			a.requests.reporter.report(fmt.Errorf("cannot add a page to the atlas: %w", err))
		}
		return a.addPage(worldTileCount, lacksTiles)
	}
	memory.Charge(budget.Atlas, page.Bytes())
	if a.layers == nil {
		a.layers = caches.NewTileLayerCache(page.Layers())
	} else {
		a.layers.Grow(layerCount + page.Layers())
	}
	return true
}

// reserveBytes frees memory for a page, and reports whether it could. While usage is above a lowered target,
// the first page may take any memory below the previous limit, so that no frame lacks the root tile.
func (a *atlas) reserveBytes(byteCount int64) bool {
	memory := a.requests.budget
	if a.layers == nil && memory.GetLimit() > memory.GetTarget() {
		byteCount -= memory.GetLimit() - memory.GetUsedBytes() - memory.GetFreeBytes()
	}
	if !a.requests.canFree(byteCount, nil) {
		return false
	}
	a.requests.evictUntilFree(byteCount, nil)
	return true
}

// removePages frees the atlas. No tile may be resident.
func (a *atlas) removePages() {
	a.device.RemovePages()
	memory := a.requests.budget
	memory.Charge(budget.Atlas, -memory.GetCharged(budget.Atlas))
	a.layers = nil
	a.blockedBytes = 0
}

// choosePage returns the largest page of at most maxBytes, or the smallest that has layerCount layers.
func choosePage(maxBytes, layerCount int64) (page Page, found bool) {
	for _, size := range pageSizes {
		if layerCount > 0 && size.Bytes() <= maxBytes && (!found || int64(size.Layers()) >= layerCount) {
			page, found = size, true
		}
	}
	return page, found
}
