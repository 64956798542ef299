package packread

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/internal/retry"
)

// Fetcher is a file system on a server, whose files are fetched whole by a request that a context can cancel.
// It may cache a file for which isValid returns true.
type Fetcher interface {
	Fetch(ctx context.Context, name string, isValid func([]byte) bool) ([]byte, error)
	// FetchLatest is Fetch, but never returns a cached copy without revalidating it.
	FetchLatest(ctx context.Context, name string, isValid func([]byte) bool) ([]byte, error)
}

// fetchFile returns all the bytes of file. Any failure is an [assets.TryAgainError]: the file must exist, so
// the cause is an outage, a proxy or an upload in progress.
func fetchFile(ctx context.Context, fetcher Fetcher, file packformat.File) ([]byte, error) {
	fetch := fetcher.Fetch
	if file.Kind == packformat.KindHeader {
		fetch = fetcher.FetchLatest
	}
	data, err := fetch(ctx, file.Path(), file.IsSound)
	switch {
	case err == nil && file.IsSound(data):
		return data, nil
	case err == nil:
		err = fmt.Errorf("the server sent %d bytes that are not the pack's file: %w", len(data), findDamage(file, data))
	case retry.IsPassing(err):
		return nil, err
	case errors.Is(err, fs.ErrNotExist) && file.Kind != packformat.KindHeader:
		err = errors.New("the pack lists this file, but the server has no such file (HTTP 404, 410 or 204); check the upload")
	}
	return nil, &assets.TryAgainError{Err: err, MayPersist: true}
}

// findDamage returns why data, which is not sound, is invalid.
func findDamage(file packformat.File, data []byte) error {
	prefix, err := file.ReadPrefix(data)
	switch {
	case err != nil:
		return err
	case len(data) < prefix.FileBytes():
		return packformat.ErrTruncated
	}
	return packformat.ErrChecksum
}

// readHeaderWithRetry is [Reader.Header], and retries while a server fails.
func (r *Reader) readHeaderWithRetry(ctx context.Context) (*packformat.Header, error) {
	if !r.isRemote {
		return r.Header(ctx)
	}
	// A missing or invalid header usually means a wrong URL or key, so it is retried for a shorter time.
	const invalidResponseTimeout = 1400 * time.Millisecond
	deadline := time.Now().Add(invalidResponseTimeout)
	var finalError error
	header, err := retry.For(ctx, retry.Opening, func() (*packformat.Header, error) {
		header, err := r.Header(ctx)
		if retry.MayPersist(err) && time.Now().After(deadline) {
			finalError, err = err, nil
		}
		return header, err
	})
	return header, cmp.Or(err, finalError)
}
