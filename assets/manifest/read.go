package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/overland-engine/overland/assets/internal/textfile"
	"github.com/overland-engine/overland/internal/fileerror"
)

// MaxBytes is the size of the largest manifest.
const MaxBytes = 1 << 20

// Read reads and checks a manifest. The sources that it returns are paths that can be opened from
// the working folder, and a world with no name takes the file's.
func Read(path string) (*Manifest, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fileerror.Name(path, err)
	}
	defer file.Close()
	m, err := Parse(file)
	if err != nil {
		return nil, fileerror.Name(path, err)
	}
	if m.Name == "" {
		m.Name = NameOf(path)
	}
	for _, source := range m.Sources() {
		*source = resolve(filepath.Dir(path), *source)
	}
	return m, nil
}

// Parse reads and checks a manifest, leaving its paths as they are written.
func Parse(r io.Reader) (*Manifest, error) {
	text, err := textfile.Read(r, MaxBytes)
	if err != nil {
		return nil, err
	}
	var m Manifest
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&m); err != nil {
		return nil, explain(err)
	}
	if err := m.Validate(); err != nil {
		return nil, err
	}
	return &m, nil
}

// NameOf returns the name that a world takes from its file.
func NameOf(path string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".zip"), ".gz")
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// IsURL reports whether a source is an address and not a path.
func IsURL(source string) bool {
	return strings.Contains(source, "://")
}

func resolve(dir, source string) string {
	if IsURL(source) {
		return source
	}
	path := filepath.FromSlash(strings.ReplaceAll(source, `\`, "/"))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// explain turns the decoder's error into one line that names the manifest's line.
func explain(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := &unknown.Errors[0]
		line, _ := first.Position()
		return fmt.Errorf("line %d: %s", line, describeUnknown(first.Key()))
	}
	bad, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return err
	}
	line, _ := bad.Position()
	cause := strings.TrimPrefix(bad.Error(), "toml: ")
	switch {
	case strings.Contains(cause, "cannot decode") || strings.Contains(cause, "cannot store"):
		cause = describeWrongType(bad.Key(), cause)
	case strings.Contains(cause, "escape"):
		cause += "; " + backslashAdvice
	}
	return fmt.Errorf("line %d: %s", line, strings.Join(strings.Fields(cause), " "))
}

const backslashAdvice = "write paths with / or in 'single quotes'"
