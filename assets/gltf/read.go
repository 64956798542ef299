package gltf

import (
	"fmt"
	"slices"

	"github.com/overland-engine/overland/assets"
)

// ReadFile reads a model at full detail, with no reduced levels or mipmaps. Each warning is a sentence
// that says what was discarded. Those about an unreadable texture, and no others, start with "texture ".
// If there is no such file, the error wraps [assets.ErrAbsent] and [io/fs.ErrNotExist].
func ReadFile(path string) (model *assets.Model, warnings []string, err error) {
	doc, err := open(path)
	if err != nil {
		return nil, nil, err
	}
	doc.fetchFiles()
	return doc.build()
}

// Files returns the path and every file that the model there refers to, each once, reading only the
// model itself. A file that does not exist is listed, since its coming would change the model. One
// that the model may not reach is not.
func Files(path string) ([]string, error) {
	doc, err := open(path)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, ref := range doc.references(func(int) bool { return true }) {
		if file, err := ref.locate(path); err == nil && file != path {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return append([]string{path}, slices.Compact(files)...), nil
}

func open(path string) (*document, error) {
	data, err := readRegular(path, MaxBytes)
	if err != nil {
		return nil, inFile(path, err)
	}
	return parse(path, data)
}

func inFile(path string, err error) error { return fmt.Errorf("%s: %w", path, err) }
