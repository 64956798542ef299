package packwrite

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/assets/internal/packread"
	"github.com/overland-engine/overland/internal/fileerror"
)

// Files returns the paths of those that the folder's header leads to.
func (w *Writer) Files(ctx context.Context) (map[string]bool, error) {
	reader, err := packread.New(os.DirFS(w.dir), w.dir)
	if err != nil {
		return nil, err
	}
	header, err := reader.Header(ctx)
	if err != nil {
		return nil, err
	}
	return reader.Files(ctx, header)
}

// Prune removes the files of earlier and interrupted bakes, and counts those that it spares. It takes
// a file for one of those only if both its name and its first bytes say so.
//
// Previous has what [Writer.Files] gave before publishing, or nil. Those files are spared, for a game
// that has them open. If they are the pack's own still, so are the ones that the last change spared.
func (w *Writer) Prune(ctx context.Context, previous map[string]bool) (spared int, err error) {
	used, err := w.Files(ctx)
	if err != nil {
		return 0, err
	}
	unchanged := previous != nil && maps.Equal(used, previous)
	for _, folder := range append(packformat.Folders(), ".") {
		entries, _ := os.ReadDir(filepath.Join(w.dir, folder)) // A layer that the pack lacks has no folder.
		for _, entry := range entries {
			name := entry.Name()
			ours := isTemporaryName(name) || folder != "." && packformat.IsContentName(name)
			full := filepath.Join(w.dir, folder, name)
			if !ours || used[path.Join(folder, name)] || !entry.Type().IsRegular() || !isPackFile(full) {
				continue
			}
			if previous[path.Join(folder, name)] || unchanged && !isTemporaryName(name) {
				spared++
			} else if err := os.Remove(full); err != nil {
				return spared, fileerror.Name(full, err)
			}
		}
	}
	w.removeEmptyFolders()
	return spared, nil
}

// isTemporaryName reports whether [Replace] could have left a file of this name.
func isTemporaryName(name string) bool {
	name, ok := strings.CutSuffix(name, temporarySuffix)
	name = strings.TrimSuffix(name, path.Ext(name))
	return ok && (name == packformat.HeaderName || packformat.IsContentName(name))
}

// removeEmptyFolders relies on the system to refuse a folder that holds anything.
func (w *Writer) removeEmptyFolders() {
	for _, folder := range packformat.Folders() {
		full := filepath.Join(w.dir, folder)
		if info, err := os.Lstat(full); err == nil && info.IsDir() {
			_ = os.Remove(full)
		}
	}
}
