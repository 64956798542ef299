package open

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/internal/fileerror"
	"github.com/overland-engine/overland/internal/loadcache"
	"github.com/overland-engine/overland/internal/retry"
)

const (
	// remoteChunkBytes is the size of a range request. It coalesces the reads of small strips and tiles.
	remoteChunkBytes = 1 << 20
	remoteCacheBytes = 64 << 20
	remoteHeadBytes  = 16 << 10
)

// remoteFile is one version of a file on a server. Reads are safe for concurrent use, retry transient
// failures, and fail with [web.ErrReplaced] if the file changes.
type remoteFile struct {
	*io.SectionReader
	// label names the file in messages.
	label string
	// version is for [fingerprint]. If the server sends no ETag or Last-Modified, it differs at each opening.
	version string
	hasETag bool
}

// openRemoteFile opens url with range requests. Reads fail once ctx ends. The error names the file.
func openRemoteFile(ctx context.Context, client *web.Client, chunks *chunkCache, url string) (*remoteFile, error) {
	label := web.Label(url)
	ranges, err := retry.For(ctx, retry.Opening, func() (*web.Ranges, error) { return client.OpenRanges(ctx, url, remoteHeadBytes) })
	switch {
	case errors.Is(err, assets.ErrAbsent):
		return nil, fmt.Errorf("%s: the server has no such file", label)
	case err != nil:
		return nil, fileerror.Name(label, err)
	case ranges.GetSize() < 0:
		return nil, fmt.Errorf("%s: the server's Content-Range header does not give the size of the file; download the file", label)
	}
	reader := &chunkReader{ctx: ctx, ranges: ranges, chunks: chunks}
	return &remoteFile{
		SectionReader: io.NewSectionReader(reader, 0, ranges.GetSize()),
		label:         label,
		version:       fmt.Sprint(ranges.GetSize(), " ", cmp.Or(ranges.GetValidator(), rand.Text())),
		hasETag:       strings.Contains(ranges.GetValidator(), `"`),
	}, nil
}

// getVersion returns the value for [fingerprint]. If revalidate is set, Last-Modified is not trusted.
func (f *remoteFile) getVersion(revalidate bool) string {
	if revalidate && !f.hasETag {
		return rand.Text()
	}
	return f.version
}

// chunkReader reads a remote file in aligned chunks of [remoteChunkBytes], and caches the recent ones.
type chunkReader struct {
	ctx    context.Context
	ranges *web.Ranges
	chunks *chunkCache
}

// chunkCache may be shared by several files, which then take [remoteCacheBytes] together.
type chunkCache = loadcache.Cache[chunkKey, []byte]

type chunkKey struct {
	ranges *web.Ranges
	offset int64
}

func newChunkCache() *chunkCache {
	return loadcache.New[chunkKey](remoteCacheBytes, func(chunk []byte) int64 { return int64(cap(chunk)) })
}

// ReadAt requires a range within the file, which [io.SectionReader] guarantees.
func (r *chunkReader) ReadAt(data []byte, offset int64) (byteCount int, err error) {
	for byteCount < len(data) {
		position := offset + int64(byteCount)
		chunk, err := r.chunks.GetOrLoad(r.ctx, chunkKey{r.ranges, position - position%remoteChunkBytes}, fetchChunk)
		if err != nil {
			return byteCount, err
		}
		byteCount += copy(data[byteCount:], chunk[position%remoteChunkBytes:])
	}
	return byteCount, nil
}

func fetchChunk(ctx context.Context, key chunkKey) ([]byte, error) {
	return retry.For(ctx, retry.Baking, func() ([]byte, error) {
		return key.ranges.ReadRange(ctx, key.offset, min(remoteChunkBytes, key.ranges.GetSize()-key.offset))
	})
}
