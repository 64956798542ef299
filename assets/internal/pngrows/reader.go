package pngrows

import (
	"cmp"
	"context"
	"io"
	"math"
	"sync"
)

const (
	// keptRows is a little over what one row of tiles reads.
	keptRows = 272
	// aheadRows lets the next row of tiles be inflated while one is being used.
	aheadRows = 256
)

// Reader gives a PNG's rows to any number of goroutines, as long as they move down it together. Asking
// for a row far above the lowest so far starts again from the top.
type Reader struct {
	format
	ctx  context.Context
	file io.ReaderAt

	mutex sync.RWMutex
	// kept has the last of the rows above next, unfiltered, each at its number modulo the length.
	kept [keptRows][]byte
	next int
	pass *pass
}

// pass inflates rows on a goroutine of its own, since that is most of the work and cannot be shared.
type pass struct {
	// rows is closed after err is set. Buffers come back through spare.
	rows, spare chan []byte
	err         error
	cancel      context.CancelFunc
}

// NewReader reads the header. Reading rows fails once ctx has ended, and Stop must follow it.
func NewReader(ctx context.Context, file io.ReaderAt) (*Reader, error) {
	d, err := newDecoder(io.NewSectionReader(file, 0, math.MaxInt64))
	if err != nil {
		return nil, err
	}
	return &Reader{format: d.format, ctx: ctx, file: file}, nil
}

// Size returns the number of columns and rows.
func (r *Reader) Size() (width, height int) { return r.width, r.height }

// ReadRow fills pixels, as sRGB with straight alpha, from a column of a row. All lie within the image.
func (r *Reader) ReadRow(pixels []uint8, column, row int) error {
	r.mutex.RLock()
	found := r.copyKept(pixels, column, row)
	r.mutex.RUnlock()
	if found {
		return nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.pass == nil || row < r.next-keptRows {
		r.restart()
	}
	for !r.copyKept(pixels, column, row) {
		if err := r.advance(); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) copyKept(pixels []uint8, column, row int) bool {
	if row >= r.next || row < r.next-keptRows {
		return false
	}
	r.convert(pixels, r.kept[row%keptRows][1:], column)
	return true
}

func (r *Reader) advance() error {
	row, ok := <-r.pass.rows
	if !ok {
		return r.pass.err
	}
	above := r.kept[(r.next+keptRows-1)%keptRows]
	if r.next == 0 {
		above = make([]byte, len(row))
	}
	r.unfilter(row, above)
	if old := r.kept[r.next%keptRows]; old != nil {
		select {
		case r.pass.spare <- old:
		default:
		}
	}
	r.kept[r.next%keptRows] = row
	r.next++
	return nil
}

// Stop ends the work ahead, and returns when the file is no longer being read.
func (r *Reader) Stop() {
	if r.pass != nil {
		r.pass.cancel()
		for range r.pass.rows { //nolint:revive // The goroutine closes it as it ends.
		}
	}
}

func (r *Reader) restart() {
	r.Stop()
	ctx, cancel := context.WithCancel(r.ctx)
	p := &pass{rows: make(chan []byte, aheadRows), spare: make(chan []byte, aheadRows), cancel: cancel}
	r.pass, r.next = p, 0
	go func() {
		defer close(p.rows)
		p.err = cmp.Or(r.inflateAll(ctx, p), io.EOF)
	}()
}

func (r *Reader) inflateAll(ctx context.Context, p *pass) error {
	d, err := newDecoder(io.NewSectionReader(r.file, 0, math.MaxInt64))
	for y := 0; y < r.height && err == nil; y++ {
		var row []byte
		select {
		case row = <-p.spare:
		default:
			row = make([]byte, r.rowBytes())
		}
		if err = cmp.Or(ctx.Err(), d.inflate(row, y == r.height-1)); err == nil {
			p.rows <- row
		}
	}
	return err
}
