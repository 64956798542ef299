package wow

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"hash/crc32"
	"image"
	"os"
	"path/filepath"
	"unsafe"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow/internal/adt"
)

// summaryRevision goes up whenever the same tile would have another summary.
const summaryRevision = 1

// summarySide is the cells and the pixels that a tile has at [summaryZoom].
const summarySide = assets.TileCells >> (tileZoom - summaryZoom)

// summary is what the coarse levels need of a tile, at about a fiftieth of its size.
type summary struct {
	Heights assets.Grid
	// Slack is how far the tile's own heights stray from those, and Span is their range.
	Slack   float32
	Span    span
	Colours *image.RGBA
	Liquids []liquidPatch
}

func (s *summary) Bytes() int64 {
	return int64(4*len(s.Heights.Samples) + len(s.Colours.Pix) + len(s.Liquids)*int(unsafe.Sizeof(liquidPatch{})))
}

func (l *land) summary(ctx context.Context, at image.Point) (*summary, error) {
	if l.cacheDir == "" {
		return l.summarise(ctx, at)
	}
	file := summaryFile{filepath.Join(l.cacheDir, fmt.Sprintf("%d_%d.summary", at.X, at.Y)), l.sketches[at].fingerprint[:]}
	if s := file.read(); s != nil {
		return s, nil
	}
	s, err := l.summarise(ctx, at)
	if err == nil {
		_ = file.write(s) // A cache that cannot be written only costs time.
	}
	return s, err
}

func (l *land) summarise(ctx context.Context, at image.Point) (*summary, error) {
	if err := l.summarising.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer l.summarising.Release(1)
	if err := l.near.yield(ctx); err != nil {
		return nil, err
	}
	tile, err := l.glance(ctx, at, nil)
	if err != nil {
		return nil, err
	}
	s := new(summary)
	s.Colours, err = l.paintFromAfar(ctx, tile, summarySide, func(chunk image.Point) image.Rectangle {
		return square(chunk, summarySide/adt.TileChunks)
	})
	if err != nil {
		return nil, err
	}
	return s, compute(ctx, func() {
		fine := fineGrid(tile, false)
		s.Heights, s.Span, s.Liquids = resample(fine, summarySide), emptySpan().including(fine.Samples...), liquidPatches(tile)
		s.Slack = deviation(fine, s.Heights)
	})
}

// summaryFile holds a checksum and then a summary. The checksum also covers the tile's fingerprint,
// so one test finds a file that is stale, damaged or still being written.
type summaryFile struct {
	path        string
	fingerprint []byte
}

func (f summaryFile) checksum(body []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(f.fingerprint), crc32.IEEETable, body)
}

// read returns nil if the file is of no use.
func (f summaryFile) read() *summary {
	data, err := os.ReadFile(f.path)
	if err != nil || len(data) < crc32.Size || binary.LittleEndian.Uint32(data) != f.checksum(data[crc32.Size:]) {
		return nil
	}
	s := new(summary)
	if gob.NewDecoder(bytes.NewReader(data[crc32.Size:])).Decode(s) != nil {
		return nil
	}
	return s
}

func (f summaryFile) write(s *summary) error {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(s); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(f.path, append(binary.LittleEndian.AppendUint32(nil, f.checksum(body.Bytes())), body.Bytes()...), 0o666)
}
