package gltf

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/reduce"
)

// Folder is an [assets.ModelSource] that reads source files live. Paths are relative to the folder,
// or absolute.
type Folder string

var _ assets.ModelSource = Folder("")

// Resolve returns the file that a model's path names, taking backslashes as slashes. It tries the
// original spelling, then any letter case. If there is none, the error wraps [assets.ErrAbsent].
func (f Folder) Resolve(path string) (string, error) {
	file := filepath.FromSlash(strings.ReplaceAll(strings.TrimSpace(path), `\`, "/"))
	if !filepath.IsAbs(file) {
		file = filepath.Join(string(f), file)
	}
	found, ok := findInAnyCase(filepath.Clean(file))
	if !ok {
		return "", inFile(file, absentError{})
	}
	return found, nil
}

// Model reads a model and adds its reduced levels.
func (f Folder) Model(ctx context.Context, path string) (*assets.Model, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	file, err := f.Resolve(path)
	if err != nil {
		return nil, err
	}
	data, err := readRegular(file, MaxBytes)
	if err != nil {
		return nil, inFile(file, err)
	}
	doc, err := assets.Compute(ctx, func() (*document, error) { return parse(file, data) })
	if err != nil {
		return nil, err
	}
	doc.fetchFiles()
	return assets.Compute(ctx, func() (*assets.Model, error) {
		model, _, err := doc.build()
		if err == nil {
			reduce.AddLevels(model)
		}
		return model, err
	})
}

// findInAnyCase finds a file that was named on a system where letter case does not matter. It
// reports true for one that cannot be examined, so that reading it gives the real cause.
func findInAnyCase(path string) (string, bool) {
	if _, err := os.Stat(path); !os.IsNotExist(err) {
		return path, true
	}
	if filepath.Dir(path) == path {
		return path, false
	}
	folder, ok := findInAnyCase(filepath.Dir(path))
	if !ok {
		return path, false
	}
	entries, _ := os.ReadDir(folder) // What cannot be listed has no match.
	match := ""
	for _, entry := range entries {
		if name := filepath.Base(path); entry.Name() == name || match == "" && strings.EqualFold(entry.Name(), name) {
			match = entry.Name()
		}
	}
	if match == "" {
		return path, false
	}
	return filepath.Join(folder, match), true
}
