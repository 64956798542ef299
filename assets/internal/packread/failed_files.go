package packread

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/internal/retry"
)

const (
	maxFailedFiles = 1024
	// failedFileTimeout is how long a failed file is retried before it counts as missing.
	failedFileTimeout = 4 * time.Second
)

// failedFiles is the set of remote files whose last fetch failed.
type failedFiles struct {
	mutex sync.Mutex
	files map[packformat.File]struct{}
}

func (f *failedFiles) recordFetch(file packformat.File, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.files == nil {
		f.files = map[packformat.File]struct{}{}
	}
	if err == nil {
		delete(f.files, file)
	} else if _, isFailure := errors.AsType[*assets.TryAgainError](err); isFailure && len(f.files) < maxFailedFiles {
		f.files[file] = struct{}{}
	}
}

func (f *failedFiles) list() []packformat.File {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.SortedFunc(maps.Keys(f.files), func(a, b packformat.File) int { return strings.Compare(a.Path(), b.Path()) })
}

// VerifyFailedFiles fetches each file of the pack, in any layer, whose last fetch from a server failed. It
// returns an error for the first that still fails.
func (l layer) VerifyFailedFiles(ctx context.Context) error {
	r := l.reader
	// A rebake removes files that the pack in use no longer lists.
	getListedPaths := sync.OnceValues(func() (map[string]bool, error) { return r.Files(ctx, l.version.header.Load()) })
	for _, file := range r.failed.list() {
		if listedPaths, err := getListedPaths(); err == nil && !listedPaths[file.Path()] || file.Kind == packformat.KindHeader {
			continue
		}
		if _, err := retry.For(ctx, failedFileTimeout, func() ([]byte, error) { return r.loadFile(ctx, file) }); err != nil {
			return retry.Name(r.path(file), err)
		}
	}
	return nil
}
