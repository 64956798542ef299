package wow

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow/internal/client"
	"github.com/overland-engine/overland/assets/wow/internal/wmo"
	"github.com/overland-engine/overland/internal/fileerror"
)

// IsModel reports whether a file's name is that of a WMO.
func IsModel(path string) bool { return strings.EqualFold(filepath.Ext(path), ".wmo") }

// ReadFile reads a loose WMO at full detail, with no reduced levels or mipmaps. Its groups lie beside
// it. Each texture is looked for by its path in the game, from the WMO's folder and from every folder
// above that, and then in those folders by its name alone.
//
// The notes say what was missing or could not be drawn. If there is no such file, or none of its
// groups, the error wraps [assets.ErrAbsent].
func ReadFile(ctx context.Context, path string) (model *assets.Model, notes []string, err error) {
	r, err := looseReader(path)
	if err == nil {
		model, err = r.read(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	notes = r.gaps.summary()
	// Any other file that cannot be read is an error.
	_, broken := r.gaps.split(textureGap)
	for _, texture := range broken {
		notes = append(notes, fmt.Sprintf("texture %v", texture.cause))
	}
	return model, append(notes, r.notes...), nil
}

// Files returns the files that a loose WMO is made from now, its root first, reading only the root.
func Files(path string) ([]string, error) {
	r, err := looseReader(path)
	if err != nil {
		return nil, err
	}
	root, err := client.Peek(r.files, r.path, readRoot)
	if err != nil {
		return nil, err
	}
	var names []string
	for i := range root.Groups {
		names = append(names, wmo.GroupPath(r.path, i))
	}
	for _, material := range root.Materials {
		names = append(names, r.textureName(material.Texture))
	}
	var files []string
	for _, name := range names {
		if file, err := client.Peek(r.files, name, func(file *client.File) (string, error) { return file.Origin, nil }); err == nil {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return append([]string{path}, slices.Compact(files)...), nil
}

func looseReader(path string) (*modelReader, error) {
	dirs := []string{filepath.Dir(path)}
	dir, err := filepath.Abs(dirs[0])
	if err != nil {
		return nil, fileerror.Name(path, err)
	}
	if !client.Loose(dir).Has(filepath.Base(path)) {
		return nil, fmt.Errorf("%s: the file is %w", path, assets.ErrAbsent)
	}
	for ; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		dirs = append(dirs, filepath.Dir(dir))
	}
	return &modelReader{files: client.Loose(dirs...), path: filepath.Base(path), loose: true}, nil
}
