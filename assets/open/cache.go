package open

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/overland-engine/overland/assets/internal/filelock"
	"github.com/overland-engine/overland/assets/internal/packwrite"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/internal/fileerror"
)

// unusedFor is how long a world's bake is kept after it was last opened.
const unusedFor = 30 * 24 * time.Hour

// The files that the cache keeps beside the packs.
const (
	// openingLock, in the cache, is shared while a world is being opened, and held alone to sweep.
	openingLock = "opening.lock"
	// readersLock is shared while a slot's world is open, and held alone to remove files from it.
	readersLock = "readers.lock"
	// sourceName holds the path that a slot was baked from. Its time is that of the last use.
	sourceName = "source.txt"
	// unprunedName is there while a slot may hold files that its header does not lead to.
	unprunedName = "unpruned"
	recipeName   = "recipe"
)

// cache is a folder with a slot for each world that has been baked.
type cache string

// slot is the folder of one world: a pack, and how it was made.
type slot string

func cacheRoot(given string) (string, error) {
	if given != "" {
		return given, nil
	}
	users, err := os.UserCacheDir()
	return filepath.Join(users, "overland"), err
}

// newClient keeps no downloads where there is no cache folder, as in a browser.
func newClient(options Options) *web.Client {
	if root, err := cacheRoot(options.CacheDir); err == nil && options.Web.CacheDir == "" {
		options.Web.CacheDir = filepath.Join(root, "http")
	}
	options.Web.Revalidate = options.Web.Revalidate || options.Revalidate
	return web.NewClient(options.Web)
}

func findCache(dir string) (cache, error) {
	dir, err := cacheRoot(dir)
	if err != nil {
		return "", fmt.Errorf("there is no cache folder to bake into: %w", err)
	}
	bakes, err := filepath.Abs(filepath.Join(dir, "bakes"))
	if err == nil {
		err = os.MkdirAll(bakes, 0o777)
	}
	if err != nil {
		return "", fmt.Errorf("cannot bake into the cache folder %w", fileerror.Name(dir, err))
	}
	return cache(bakes), nil
}

// withSlot lets bake alone write to the slot of the world at an absolute path. The files of the pack
// that it publishes then stay until release is called.
func (c cache) withSlot(ctx context.Context, source string, bake func(context.Context, slot, *packwrite.Writer) error) (release func() error, err error) {
	opened, err := filelock.Shared(ctx, filepath.Join(string(c), openingLock))
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened() }()
	s := c.slotOf(source)
	writer, err := packwrite.Open(ctx, string(s))
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	if _, err := packwrite.Replace(s.path(sourceName), []byte(source)); err != nil {
		return nil, err
	}
	_ = os.Chtimes(s.path(sourceName), time.Time{}, time.Now()) // At worst the bake is swept early.
	if err := bake(ctx, s, writer); err != nil {
		return nil, err
	}
	s.prune(ctx, writer)
	return filelock.Shared(ctx, s.path(readersLock))
}

func (c cache) slotOf(source string) slot {
	sum := sha256.Sum256([]byte(source))
	return slot(filepath.Join(string(c), hex.EncodeToString(sum[:8])))
}

// sweep removes the bakes of worlds that are gone or long unused. It gives way to any other process,
// and what it cannot remove is left for the next time.
func (c cache) sweep() {
	release, ok := filelock.TryAlone(filepath.Join(string(c), openingLock))
	if !ok {
		return
	}
	defer func() { _ = release() }()
	entries, _ := os.ReadDir(string(c))
	for _, entry := range entries {
		s := slot(filepath.Join(string(c), entry.Name()))
		if !c.isAbandoned(s) {
			continue
		}
		if release, unread := filelock.TryAlone(s.path(readersLock)); unread {
			_ = release()
			_ = os.RemoveAll(string(s))
		}
	}
}

func (c cache) isAbandoned(s slot) bool {
	source, err := os.ReadFile(s.path(sourceName))
	if err != nil || c.slotOf(string(source)) != s {
		return false
	}
	// A glob, a tile pattern and the label of a URL never name a file, so their bakes expire only by age.
	namesFile := !isHeightmapPattern(string(source)) && filepath.Base(string(source)) != filepath.Base(web.Label(""))
	if _, err := os.Stat(string(source)); namesFile && errors.Is(err, os.ErrNotExist) {
		return true
	}
	used, err := os.Stat(s.path(sourceName))
	return err == nil && time.Since(used.ModTime()) > unusedFor
}

func (s slot) path(name string) string { return filepath.Join(string(s), name) }

// markUnpruned goes before any change to the slot's pack, so that it also covers a bake that is killed.
func (s slot) markUnpruned() error {
	return fileerror.Name(s.path(unprunedName), os.WriteFile(s.path(unprunedName), nil, 0o666))
}

// prune removes the files of earlier bakes, unless a world that is still open may need them.
func (s slot) prune(ctx context.Context, writer *packwrite.Writer) {
	if _, err := os.Stat(s.path(unprunedName)); err != nil {
		return
	}
	release, unread := filelock.TryAlone(s.path(readersLock))
	if !unread {
		return
	}
	defer func() { _ = release() }()
	if _, err := writer.Prune(ctx, nil); err == nil {
		_ = os.Remove(s.path(unprunedName))
	}
}
