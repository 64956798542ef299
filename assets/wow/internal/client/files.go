package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow/internal/chunked"
	"github.com/overland-engine/overland/assets/wow/internal/mpq"
	"github.com/overland-engine/overland/internal/fileerror"
)

// Files is a stack of folders and archives. It is safe for concurrent use.
type Files struct {
	// layers run from the strongest.
	layers   []layer
	archives []*archive
}

type layer interface {
	// open brings all of the file into memory if whole is set.
	open(name string, whole bool) (*File, error)
}

// File is one of the game's files, while it is being decoded.
type File struct {
	*io.SectionReader
	// Origin is the file's path, or its name and the path of its archive.
	Origin string
	// Stamp changes whenever the file may have.
	Stamp string
	close func() error
}

// Open stacks folders and archives, strongest first. A folder gives its loose files, and then the
// archives in it in the order that the game loads them.
func Open(paths ...string) (*Files, error) {
	f := new(Files)
	for _, path := range paths {
		if err := f.add(path, true); err != nil {
			_ = f.Close()
			return nil, err
		}
	}
	return f, nil
}

// Loose stacks folders, strongest first, and looks in no archives. The result needs no closing.
func Loose(dirs ...string) *Files {
	f := new(Files)
	for _, dir := range dirs {
		f.layers = append(f.layers, newFolder(dir))
	}
	return f
}

func (f *Files) add(path string, withArchives bool) error {
	info, err := os.Stat(path)
	if err != nil {
		return fileerror.Name(path, err)
	}
	if !info.IsDir() {
		a, err := openArchive(path)
		if err == nil {
			f.layers, f.archives = append(f.layers, a), append(f.archives, a)
		}
		return err
	}
	// A folder with an archive's name stands for that archive, as it does in the game.
	if f.layers = append(f.layers, newFolder(path)); !withArchives {
		return nil
	}
	if stores, _ := fs.Glob(os.DirFS(path), "data/*.idx"); len(stores) > 0 {
		return fileerror.Name(filepath.Join(path, stores[0]), chunked.Later("the file belongs to a CASC store"))
	}
	archives, err := archivesIn(path)
	if err != nil {
		return fileerror.Name(path, err)
	}
	for _, archive := range archives {
		if err := f.add(archive, false); err != nil {
			return err
		}
	}
	return nil
}

// Close closes the archives.
func (f *Files) Close() (err error) {
	for _, a := range f.archives {
		err = errors.Join(err, a.handle.Close())
	}
	return err
}

func (f *Files) open(name string, whole bool) (*File, error) {
	for _, l := range f.layers {
		file, err := l.open(name, whole)
		if errors.Is(err, mpq.ErrDeleted) {
			break
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	return nil, fmt.Errorf("%s: %w", name, assets.ErrAbsent)
}

// Has reports whether there is a file of that name, whether or not it can be read.
func (f *Files) Has(name string) bool {
	_, err := Peek(f, name, func(*File) (any, error) { return nil, nil })
	return !errors.Is(err, assets.ErrAbsent)
}

// Read waits for all of a file, and then decodes it inside [assets.Compute]. An error names the
// file, and wraps [assets.ErrAbsent] if there is none.
func Read[T any](ctx context.Context, f *Files, name string, decode func(*File) (T, error)) (T, error) {
	return use(f, name, true, func(file *File) (T, error) {
		if err := ctx.Err(); err != nil {
			return *new(T), err
		}
		return assets.Compute(ctx, func() (T, error) { return decode(file) })
	})
}

// Peek is [Read] for a little of a file: only what decode asks for comes from the disk.
func Peek[T any](f *Files, name string, decode func(*File) (T, error)) (T, error) {
	return use(f, name, false, decode)
}

func use[T any](f *Files, name string, whole bool, decode func(*File) (T, error)) (T, error) {
	file, err := f.open(name, whole)
	if err != nil {
		return *new(T), err
	}
	if file.close != nil {
		defer func() { _ = file.close() }()
	}
	value, err := decode(file)
	return value, fileerror.Name(file.Origin, err)
}
