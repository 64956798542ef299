package packread

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/retry"
)

// headerCheckInterval is the least time between two revalidations of a header on a server.
const headerCheckInterval = 250 * time.Millisecond

// version is the header that the sources of one world read through.
type version struct {
	header atomic.Pointer[packformat.Header]
	// isReplaceable is true if the header is the published one, which a bake may replace.
	isReplaceable bool
	lastCheck     atomic.Pointer[headerCheck]
}

func newVersion(header *packformat.Header) *version {
	v := new(version)
	v.header.Store(header)
	return v
}

// headerCheck is the result of a revalidation. header is nil if it failed.
type headerCheck struct {
	header *packformat.Header
	time   time.Time
}

// Open returns the world of the published header. If a file cannot be read and a bake has replaced the
// header since, its sources return an [assets.ReplacedError].
func (r *Reader) Open(ctx context.Context) (*assets.World, error) {
	header, err := r.readHeaderWithRetry(ctx)
	if err != nil {
		return nil, err
	}
	v := newVersion(header)
	v.isReplaceable = true
	return r.newWorld(v), nil
}

// readLatestHeader returns the published header, or nil if it cannot be read.
func (r *Reader) readLatestHeader(ctx context.Context, v *version) *packformat.Header {
	// A local failure is not retried, so it must not get the result of an earlier check.
	if last := v.lastCheck.Load(); r.isRemote && last != nil && time.Since(last.time) < headerCheckInterval {
		return last.header
	}
	header, _ := r.Header(ctx) // The caller reports the failure that it started with.
	if ctx.Err() == nil {
		v.lastCheck.Store(&headerCheck{header, time.Now()})
	}
	return header
}

// checkReplacement returns the error of a read that started with the header used, unless that header has
// been replaced, which is then the cause.
func (l layer) checkReplacement(ctx context.Context, used *packformat.Header, err error) error {
	r, v := l.reader, l.version
	if err == nil || err == assets.ErrAbsent || !v.isReplaceable || retry.IsPassing(err) && !retry.MayPersist(err) { //nolint:errorlint // a wrapped ErrAbsent is a missing file
		return err
	}
	latest := r.readLatestHeader(ctx, v)
	if latest == nil || *latest == *used {
		return err
	}
	headerPath := r.path(packformat.File{})
	if change := describeLayoutChange(used, latest); change != "" {
		err = fmt.Errorf("%s: the pack was baked again and the files in use are gone; %s, so the new pack cannot replace the running one; open the world again",
			headerPath, change)
		if r.isRemote { // The file may only be affected by an outage.
			err = &assets.TryAgainError{Err: err, MayPersist: true}
		}
		return err
	}
	return &assets.ReplacedError{
		Err: fmt.Errorf("%s: the pack was baked again and the files in use are gone; open the world again", headerPath),
		Update: func(world *assets.World) {
			previous := v.header.Swap(latest)
			v.lastCheck.Store(nil)
			next := r.newWorld(v)
			world.Info = next.Info
			if previous.Cells == (packformat.Hash{}) && world.Placements == nil {
				world.Placements = next.Placements
			}
			if previous.Models == (packformat.Hash{}) && world.Models == nil {
				world.Models = next.Models
			}
		},
	}
}

// describeLayoutChange names the first difference that changes what a position or a tile key means, or
// returns "" if there is none.
func describeLayoutChange(before, after *packformat.Header) string {
	formatRect := func(r assets.Rect) string {
		return fmt.Sprintf("x %g to %g, z %g to %g", r.MinX, r.MaxX, r.MinZ, r.MaxZ)
	}
	formatZoom := func(top packformat.Hash, zoom int) string {
		if top == (packformat.Hash{}) {
			return "none"
		}
		return fmt.Sprint(zoom)
	}
	for _, field := range [...]struct{ name, before, after string }{
		{"extent", formatRect(before.Info.Extent()), formatRect(after.Info.Extent())},
		{"root tile", formatRect(before.Info.TileRect(caches.RootKey)), formatRect(after.Info.TileRect(caches.RootKey))},
		{"georeference", fmt.Sprintf("%+v", before.Info.Geo), fmt.Sprintf("%+v", after.Info.Geo)},
		{"terrain zoom", formatZoom(before.Terrain, before.Info.TerrainZoom), formatZoom(after.Terrain, after.Info.TerrainZoom)},
		{"imagery zoom", formatZoom(before.Imagery, before.Info.ImageryZoom), formatZoom(after.Imagery, after.Info.ImageryZoom)},
	} {
		if field.before != field.after {
			return fmt.Sprintf("the %s changed from (%s) to (%s)", field.name, field.before, field.after)
		}
	}
	return ""
}
