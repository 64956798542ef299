package open

import (
	"maps"
	"sync"

	"github.com/overland-engine/overland/assets/internal/fileversion"
)

// Watch tells when a file that a world was made from has been saved: its manifest, heightmap, image or
// table, a model or a file that one uses, or a pack's header. The zero value is ready to use, for one
// world, from any goroutine.
//
// Give it to [World] in [Options.Watch], poll [Watch.Changed], and on a change call World again in the
// same way before closing the earlier world. Only what depends on the change is baked. A model that the
// save has broken, or whose texture it has, then keeps its baked form, and a message says why. If the
// opening fails, keep the earlier world: the watch reports the next save.
type Watch struct {
	mutex  sync.Mutex
	opened bool
	last   inputs
}

// Changed reports whether any file has changed since it was read or last reported. It reads only
// the files' metadata.
func (w *Watch) Changed() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	changed := false
	for path, was := range w.last.versions {
		if now := stampOf(path); now != was {
			w.last.versions[path], changed = now, true
		}
	}
	for model := range w.last.missing {
		if _, err := model.folder.Resolve(model.path); err == nil {
			delete(w.last.missing, model)
			changed = true
		}
	}
	return changed
}

func (w *Watch) begin() *inputs {
	seen := &inputs{versions: map[string]fileversion.Version{}, missing: map[missingModel]bool{}}
	if w != nil {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		seen.reopening = w.opened
	}
	return seen
}

// end adds to what is watched after a failure, since the opening stopped before it had seen everything.
func (w *Watch) end(seen *inputs, succeeded bool) {
	if w == nil {
		return
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if succeeded || w.last.versions == nil {
		w.last, w.opened = *seen, succeeded
		return
	}
	maps.Copy(w.last.versions, seen.versions)
	maps.Copy(w.last.missing, seen.missing)
}
