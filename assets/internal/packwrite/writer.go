package packwrite

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/overland-engine/overland/assets/internal/filelock"
	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/internal/fileerror"
)

const (
	lockName        = ".overland.lock"
	temporarySuffix = ".tmp"
)

// Writer writes the files of one pack. Its methods that add files are safe for concurrent use.
type Writer struct {
	dir     string
	encoder *packformat.Encoder
	unlock  func()

	mutex sync.Mutex
	// writes lets each file be written once, however many models share it.
	writes map[packformat.File]*write
	// unpublished are the new files that no header leads to yet.
	unpublished []string
}

type write struct {
	once sync.Once
	err  error
}

// Open waits until no other writer has the folder, making it if need be. Close must follow.
func Open(ctx context.Context, dir string) (*Writer, error) {
	encoder, err := packformat.NewEncoder()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fileerror.Name(dir, err)
	}
	unlock, err := filelock.Exclusive(ctx, filepath.Join(dir, lockName))
	if err != nil {
		return nil, err
	}
	return &Writer{dir: dir, encoder: encoder, unlock: unlock, writes: map[packformat.File]*write{}}, nil
}

// CheckHeader refuses a folder in which something else has the header's name.
func (w *Writer) CheckHeader() error {
	path := w.path(packformat.File{})
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) || isPackFile(path) {
		return nil
	}
	return fmt.Errorf("%s: %w, so the bake does not overwrite the file; remove the file or choose another directory", path, packformat.ErrForeign)
}

// Publish makes the header the folder's pack, once everything that it leads to is on the disk.
func (w *Writer) Publish(header *packformat.Header) error {
	data, err := header.Encode()
	if err != nil {
		return err
	}
	if len(w.unpublished) > 0 {
		for _, folder := range append(packformat.Folders(), ".") {
			syncFolder(filepath.Join(w.dir, folder))
		}
	}
	changed, err := Replace(w.path(packformat.File{}), data)
	if err != nil {
		return err
	}
	w.unpublished = nil
	if changed {
		syncFolder(w.dir)
	}
	return nil
}

// Close removes the files that were added but not published, and lets the next writer in.
func (w *Writer) Close() {
	for _, path := range w.unpublished {
		_ = os.Remove(path)
	}
	if len(w.unpublished) > 0 {
		w.removeEmptyFolders()
	}
	w.unlock()
}

func (w *Writer) path(file packformat.File) string {
	return filepath.Join(w.dir, filepath.FromSlash(file.Path()))
}

// put adds a sealed file. One that is already there is left alone, or mended if it is damaged.
func (w *Writer) put(file packformat.File, data []byte) (packformat.Hash, error) {
	w.mutex.Lock()
	job := w.writes[file]
	if job == nil {
		job = new(write)
		w.writes[file] = job
	}
	w.mutex.Unlock()
	job.once.Do(func() { job.err = w.write(w.path(file), data) })
	return file.Hash, job.err
}

func (w *Writer) write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fileerror.Name(filepath.Dir(path), err)
	}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		w.mutex.Lock()
		w.unpublished = append(w.unpublished, path)
		w.mutex.Unlock()
	}
	_, err := Replace(path, data)
	return err
}

// Replace gives a file new contents in one step, unless it has them already.
func Replace(path string, data []byte) (changed bool, err error) {
	if hasContent(path, data) {
		return false, nil
	}
	temporary := path + "." + rand.Text() + temporarySuffix
	if err = writeDurably(temporary, data); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err == nil, fileerror.Name(path, err)
}

func hasContent(path string, data []byte) bool {
	existing, err := readStart(path, len(data)+1)
	return err == nil && bytes.Equal(existing, data)
}

func writeDurably(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}

// syncFolder makes renames last through a power cut, on the systems that can.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

func readStart(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	start := make([]byte, limit)
	n, err := io.ReadFull(file, start)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return start[:n], err
}

func isPackFile(path string) bool {
	start, err := readStart(path, packformat.PrefixBytes)
	return err == nil && packformat.HasMagic(start)
}
