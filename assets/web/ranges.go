package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/overland-engine/overland/assets"
)

// ErrReplaced means that a file is no longer the one that was opened.
var ErrReplaced = errors.New("the file was replaced while in use; open the world again")

var (
	errWrongRange = errors.New("the server sent another part of the file than the requested range")
	errFileGone   = errors.New("the server no longer has the file (HTTP 404, 410 or 204)")
)

// Ranges reads parts of one version of a file. It is safe for concurrent use.
type Ranges struct {
	client    *Client
	address   string
	headBytes int64
	head      *answer
}

// OpenRanges fetches the first headBytes of a file, from which later reads are served if they can
// be. It fails, without fetching the rest, if the server ignores range requests.
func (c *Client) OpenRanges(ctx context.Context, address string, headBytes int64) (*Ranges, error) {
	r := &Ranges{client: c, address: address, headBytes: headBytes}
	var err error
	if r.head, err = r.fetchHead(ctx); err != nil {
		return nil, err
	}
	return r, nil
}

// Head returns the start of the file: all of it, if it is short. The caller must not change it.
func (r *Ranges) Head() []byte { return r.head.body }

// GetSize returns the size of the file in bytes, or -1 if the server did not send it.
func (r *Ranges) GetSize() int64 {
	_, size := r.head.contentRange()
	return size
}

// GetValidator returns the file's ETag, or else its Last-Modified date, or "" if the server sent neither.
func (r *Ranges) GetValidator() string { return r.head.validator() }

// fetchHead always asks the server: a cached head could describe a version that it no longer has.
func (r *Ranges) fetchHead(ctx context.Context) (*answer, error) {
	ask := r.request(0, r.headBytes)
	ask.latest = true
	ask.accept = func(a *answer) (bool, error) {
		switch first, size := a.contentRange(); {
		case isWebPage(a.body):
			return false, newResponseError(errWebPage)
		case first > 0, int64(len(a.body)) < min(size, r.headBytes):
			return false, newResponseError(errWrongRange)
		}
		return a.validator() != "", nil
	}
	return r.client.exchange(ctx, ask)
}

func (r *Ranges) request(offset, length int64) *request {
	return &request{address: r.address, limit: length, span: fmt.Sprintf("bytes=%d-%d", offset, offset+length-1)}
}

func (r *Ranges) part(offset, length int64) *request {
	ask := r.request(offset, length)
	ask.version = r.head.version()
	return ask
}

// ReadRange returns length bytes from offset, which the caller must not change, or [ErrReplaced].
func (r *Ranges) ReadRange(ctx context.Context, offset, length int64) ([]byte, error) {
	size := r.GetSize()
	switch {
	case offset < 0 || length < 0 || size >= 0 && length > size-offset:
		return nil, errPastEnd
	case length == 0:
		return nil, nil
	case length <= int64(len(r.head.body))-offset:
		return r.head.body[offset:][:length], nil
	}
	ask, versioned := r.part(offset, length), r.GetValidator() != ""
	ask.accept = func(a *answer) (bool, error) {
		switch first, _ := a.contentRange(); {
		case a.version() != ask.version:
			return false, ErrReplaced
		case first >= 0 && first != offset || int64(len(a.body)) != length:
			return false, newResponseError(errWrongRange)
		}
		return versioned, nil
	}
	got, err := r.client.exchange(ctx, ask)
	switch {
	case err == nil && !versioned:
		err = r.compareHead(ctx)
	case errors.Is(err, ErrReplaced), errors.Is(err, assets.ErrAbsent), errors.Is(err, errPastEnd):
		// An outage gives these responses too, so only a different head proves a replacement.
		err = cmp.Or(r.compareHead(ctx), newResponseError(errWrongRange))
	}
	if err != nil {
		return nil, err
	}
	return got.body, nil
}

// Forget takes a range that has proved to be broken out of the disk cache.
func (r *Ranges) Forget(offset, length int64) {
	r.client.cache.remove(r.part(offset, length).cacheKey())
}

// compareHead fetches the head again, and returns [ErrReplaced] if it has changed.
func (r *Ranges) compareHead(ctx context.Context) error {
	head, err := r.fetchHead(ctx)
	switch {
	case errors.Is(err, assets.ErrAbsent):
		return newResponseError(errFileGone)
	case errors.Is(err, errPastEnd):
		return ErrReplaced
	case err != nil:
		return err
	case len(head.body) < len(r.head.body) && bytes.HasPrefix(r.head.body, head.body):
		return newResponseError(errWrongRange)
	case head.version() != r.head.version() || !bytes.Equal(head.body, r.head.body):
		return ErrReplaced
	}
	return nil
}

func (a *answer) version() string {
	_, size := a.contentRange()
	return fmt.Sprint(size, " ", a.validator())
}

// contentRange gives -1 for what is not known. A browser hides the header if another origin sent it.
func (a *answer) contentRange() (first, size int64) {
	first, size = -1, -1
	_, _ = fmt.Sscanf(a.header.Get("Content-Range"), "bytes %d-%d/%d", &first, new(int64), &size)
	return first, size
}
