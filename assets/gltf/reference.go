package gltf

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/overland-engine/overland/assets"
)

// imageClimb is how many folders above the model's own its images may lie.
const imageClimb = 2

// reference is a URI in a model, with how many folders it may climb.
type reference struct {
	uri   string
	climb int
}

// content keeps a failure until the bytes are needed, since a model may never draw from them.
type content struct {
	data []byte
	err  error
}

func (r reference) embedded() bool { return len(r.uri) >= 5 && strings.EqualFold(r.uri[:5], "data:") }

// name identifies the reference in a message. A URL may hold a key, so it goes by its index.
func (r reference) name(index int) string {
	if r.uri == "" || strings.Contains(r.uri, ":") {
		return fmt.Sprint(index)
	}
	return fmt.Sprintf("%.200q", r.uri)
}

// locate returns the file that the reference names, which need not exist.
func (r reference) locate(modelPath string) (string, error) {
	name, err := url.PathUnescape(r.uri)
	if err != nil {
		name = r.uri // An exporter left a percent sign as it was.
	}
	name = strings.ReplaceAll(name, `\`, "/")
	if strings.Contains(name, ":") || strings.HasPrefix(name, "/") {
		return "", errors.New("the uri is a URL or an absolute path, which is not allowed; use a path relative to the model")
	}
	folder := filepath.Dir(modelPath)
	file, _ := findInAnyCase(filepath.Join(folder, filepath.FromSlash(name)))
	root, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	for range r.climb {
		if above := filepath.Dir(root); above != filepath.Dir(above) {
			root = above
		}
	}
	// The model's own folder may be a link to somewhere outside the wider root.
	if !lexicallyUnder(root, file) || !reallyUnder(root, file) && !reallyUnder(folder, file) {
		return "", errors.New("the uri leads outside the model's directory; move the file into that directory")
	}
	return file, nil
}

func lexicallyUnder(root, file string) bool {
	root, rootErr := filepath.Abs(root)
	file, fileErr := filepath.Abs(file)
	relative, err := filepath.Rel(root, file)
	return errors.Join(rootErr, fileErr, err) == nil && filepath.IsLocal(relative)
}

// reallyUnder follows symbolic links. A file that does not exist leads nowhere, and passes.
func reallyUnder(root, file string) bool {
	file, err := filepath.EvalSymlinks(file)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	root, err = filepath.EvalSymlinks(root)
	return err == nil && lexicallyUnder(root, file)
}

// references lists the files behind every buffer but meshopt fallbacks, and behind the chosen images.
func (d *document) references(chosen func(image int) bool) []reference {
	var refs []reference
	add := func(ref reference) {
		if ref.uri != "" && !ref.embedded() {
			refs = append(refs, ref)
		}
	}
	for _, buffer := range d.Buffers {
		if buffer != nil && !isFallbackBuffer(buffer) {
			add(reference{uri: buffer.URI})
		}
	}
	for i, image := range d.Images {
		if image != nil && chosen(i) {
			add(reference{image.URI, imageClimb})
		}
	}
	return refs
}

// fetchFiles does all the waiting on the disk, so that building the model needs only a processor.
func (d *document) fetchFiles() {
	drawn := d.findBaseColorImages()
	for _, ref := range d.references(func(image int) bool { return drawn[image] }) {
		_, _ = d.content(ref) // Kept, with its error, for when it is used.
	}
}

func (d *document) content(ref reference) ([]byte, error) {
	c, known := d.contents[ref]
	if !known {
		c.data, c.err = d.read(ref)
		d.contents[ref] = c
	}
	return c.data, c.err
}

func (d *document) read(ref reference) ([]byte, error) {
	if ref.embedded() {
		_, encoded, found := strings.Cut(ref.uri, ";base64,")
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
		if !found || err != nil {
			return nil, errors.New("the data URI is not valid base64")
		}
		return data, nil
	}
	file, err := ref.locate(d.path)
	if err != nil {
		return nil, err
	}
	data, err := readRegular(file, d.remainingBytes)
	d.remainingBytes -= int64(len(data))
	return data, err
}

// readRegular reads a file, but never a device or a pipe, which might not end. Its errors leave
// the file for the caller to name.
func readRegular(path string, limit int64) (data []byte, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, absentError{}
	case err != nil:
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > limit:
		return nil, fmt.Errorf("the file size of %d bytes takes the model over the limit of %d MiB", info.Size(), MaxBytes>>20)
	default:
		data, err = os.ReadFile(path)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, failure.Err
	}
	return data, err
}

type absentError struct{}

func (absentError) Error() string   { return "no such file" }
func (absentError) Unwrap() []error { return []error{assets.ErrAbsent, fs.ErrNotExist} }
