package pmtiles

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/overland-engine/overland/assets/web"
)

// archive is the bytes of one version of a file.
type archive interface {
	Head() []byte
	ReadRange(ctx context.Context, offset, length int64) ([]byte, error)
	// Forget drops any copy of a range that has proved to be broken.
	Forget(offset, length int64)
	Close() error
}

var errCutShort = errors.New("the archive is cut short; fetch or make the archive again")

type remoteFile struct{ *web.Ranges }

func (remoteFile) Close() error { return nil }

type localFile struct {
	*os.File
	opened fs.FileInfo
	head   []byte
}

func openLocal(ctx context.Context, path string) (archive, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &localFile{File: file}
	if f.opened, err = file.Stat(); err == nil {
		f.head, err = f.ReadRange(ctx, 0, min(headBytes, f.opened.Size()))
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return f, nil
}

func (f *localFile) Head() []byte      { return f.head }
func (f *localFile) Forget(_, _ int64) {}

// ReadRange notices a file that is written over. One that is renamed over stays as it was opened.
func (f *localFile) ReadRange(_ context.Context, offset, length int64) ([]byte, error) {
	if length > f.opened.Size()-offset {
		return nil, errCutShort
	}
	data := make([]byte, length)
	_, err := f.ReadAt(data, offset)
	if now, statErr := f.Stat(); statErr == nil && (now.Size() != f.opened.Size() || !now.ModTime().Equal(f.opened.ModTime())) {
		return nil, web.ErrReplaced
	}
	return data, err
}
