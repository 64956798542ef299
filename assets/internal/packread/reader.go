package packread

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/cachelimit"
	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/internal/fileerror"
	"github.com/overland-engine/overland/internal/loadcache"
	"github.com/overland-engine/overland/internal/retry"
)

// Reader reads the files of one pack. It is safe for concurrent use and needs no closing.
type Reader struct {
	// OnDamage, if set before use, is called whenever a file is gone or cannot be used.
	OnDamage func()

	fsys    fs.FS
	name    string
	decoder *packformat.Decoder
	// isRemote is true if fsys is a [Fetcher].
	isRemote bool
	failed   failedFiles
	// sequential is set once the file system has given a file that cannot be read at an offset.
	// From then on bundles are read whole, and kept for the sake of the tiles beside the one asked for.
	sequential atomic.Bool

	// limit is the byte limit of pages and bundles together.
	limit   *cachelimit.Limit
	pages   *loadcache.Cache[packformat.File, *packformat.Page]
	bundles *loadcache.Cache[packformat.File, []byte]
	// fileLoads and textureLoads only suppress duplicate loads.
	fileLoads    loadcache.Cache[packformat.File, []byte]
	textureLoads loadcache.Cache[packformat.File, *sharedTexture]
	// liveTextures maps a packformat.File to a weak.Pointer[sharedTexture] until the texture is collected.
	liveTextures sync.Map
}

// New returns a reader of the pack at the root of fsys. The name prefixes file names in messages.
func New(fsys fs.FS, name string) (*Reader, error) {
	decoder, err := packformat.NewDecoder()
	r := &Reader{fsys: fsys, name: name, decoder: decoder}
	r.createCaches()
	_, r.isRemote = fsys.(Fetcher)
	r.sequential.Store(r.isRemote)
	return r, err
}

// Header reads the pack's header.
func (r *Reader) Header(ctx context.Context) (*packformat.Header, error) {
	var file packformat.File
	body, err := r.body(ctx, file)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s: %w, so this folder is not a pack", r.path(file), fs.ErrNotExist)
		if r.isRemote {
			err = &assets.TryAgainError{Err: err, MayPersist: true}
		}
		return nil, err
	}
	if err != nil {
		return nil, r.fault(file, err)
	}
	header, err := packformat.DecodeHeader(body)
	return header, r.fault(file, err)
}

// body reads a whole file, once for all concurrent callers, and returns its checked body. The caller must
// not modify it.
func (r *Reader) body(ctx context.Context, file packformat.File) ([]byte, error) {
	data, err := r.fileLoads.GetOrLoad(ctx, file, r.loadFile)
	if err != nil {
		return nil, err
	}
	return file.Body(data)
}

// loadFile returns all the bytes of file.
func (r *Reader) loadFile(ctx context.Context, file packformat.File) ([]byte, error) {
	if fetcher, ok := r.fsys.(Fetcher); ok {
		data, err := fetchFile(ctx, fetcher, file)
		r.failed.recordFetch(file, err)
		return data, err
	}
	return loadcache.RunAbandonable(ctx, func() ([]byte, error) { return r.readWhole(file) })
}

func (r *Reader) readWhole(file packformat.File) ([]byte, error) {
	opened, err := r.fsys.Open(file.Path())
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	if _, ranged := opened.(io.ReaderAt); !ranged {
		r.sequential.Store(true)
	}
	start, prefix, err := readPrefix(opened, file)
	if err != nil {
		return nil, err
	}
	return readOn(opened, start, prefix.FileBytes())
}

// readPrefix reads the start of a file, and checks the size that it declares if the true one is known.
func readPrefix(opened fs.File, file packformat.File) ([]byte, packformat.Prefix, error) {
	start := make([]byte, packformat.PrefixBytes)
	n, err := io.ReadFull(opened, start)
	if err != nil && !endedEarly(err) {
		return nil, packformat.Prefix{}, err
	}
	prefix, err := file.ReadPrefix(start[:n])
	if err != nil {
		return nil, prefix, err
	}
	if info, err := opened.Stat(); err == nil && info.Size() > 0 && info.Size() < int64(prefix.FileBytes()) {
		return nil, prefix, packformat.ErrTruncated
	}
	return start, prefix, nil
}

// readOn extends what has been read of a file to size bytes.
func readOn(opened fs.File, start []byte, size int) ([]byte, error) {
	data := make([]byte, size)
	_, err := io.ReadFull(opened, data[copy(data, start):])
	if endedEarly(err) {
		return nil, packformat.ErrTruncated
	}
	return data, err
}

func endedEarly(err error) bool {
	return !retry.IsPassing(err) && (errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF))
}

// fault names the file in an error, which is how every error leaves a reader. It returns nil for nil.
func (r *Reader) fault(file packformat.File, err error) error {
	if err == nil || retry.IsPassing(err) {
		return retry.Name(r.path(file), err)
	}
	if r.OnDamage != nil {
		r.OnDamage()
	}
	if errors.Is(err, fs.ErrNotExist) {
		if file.Kind == packformat.KindModel || file.Kind == packformat.KindTexture {
			return fmt.Errorf("%s: the baked file is %w", r.path(file), assets.ErrAbsent)
		}
		err = errors.New("the pack lists this file, but the file is missing")
	}
	return fmt.Errorf("%w; restore the file or bake the world again", fileerror.Name(r.path(file), err))
}

func (r *Reader) path(file packformat.File) string {
	if r.name == "" {
		return file.Path()
	}
	return strings.TrimRight(r.name, `/\`) + "/" + file.Path()
}
