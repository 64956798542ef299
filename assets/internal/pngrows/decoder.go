package pngrows

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zlib"
)

// MaxSide is the most pixels along an image.
const MaxSide = 1 << 20

// ErrNoRows means that the file is not a PNG, or is an interlaced one, whose rows do not come in order.
var ErrNoRows = errors.New("the file is not a PNG without interlacing")

// The bits of a colour type.
const (
	hasPalette = 1 << iota
	hasColour
	hasAlpha
)

// format is what a PNG says of its pixels.
type format struct {
	width, height         int
	depth, kind, channels int
	palette, transparent  []byte
}

// rowBytes counts the filter's byte.
func (f *format) rowBytes() int { return 1 + (f.width*f.channels*f.depth+7)/8 }

// decoder gives a PNG's rows from the top.
type decoder struct {
	format
	compressed, data io.Reader
}

// newDecoder reads as far as the pixels.
func newDecoder(file io.Reader) (*decoder, error) {
	c := &chunks{from: bufio.NewReaderSize(file, 1<<16)}
	var signature [8]byte
	if _, err := io.ReadFull(c.from, signature[:]); err != nil || string(signature[:]) != "\x89PNG\r\n\x1a\n" {
		return nil, ErrNoRows
	}
	r := &decoder{compressed: imageData{c}}
	var header []byte
	wanted := map[string]*[]byte{"IHDR": &header, "PLTE": &r.palette, "tRNS": &r.transparent}
	for c.name != "IDAT" {
		err := c.next()
		if body := wanted[c.name]; err == nil && body != nil {
			*body, err = io.ReadAll(io.LimitReader(c, 3*256))
		}
		if err != nil {
			return nil, explain(err)
		}
	}
	err := r.describe(header)
	if err == nil {
		r.data, err = zlib.NewReader(r.compressed)
	}
	return r, explain(err)
}

func (r *decoder) describe(header []byte) error {
	if len(header) != 13 {
		return errDamaged
	}
	width, height := binary.BigEndian.Uint32(header), binary.BigEndian.Uint32(header[4:])
	r.width, r.height, r.depth, r.kind = int(width), int(height), int(header[8]), int(header[9])
	form := map[int]struct {
		channels int
		depths   []int
	}{
		0: {1, []int{1, 2, 4, 8, 16}}, hasPalette | hasColour: {1, []int{1, 2, 4, 8}},
		hasAlpha: {2, []int{8, 16}}, hasColour: {3, []int{8, 16}}, hasColour | hasAlpha: {4, []int{8, 16}},
	}[r.kind]
	switch {
	case header[12] != 0:
		return ErrNoRows
	case !slices.Contains(form.depths, r.depth) || min(width, height) == 0:
		return errDamaged
	case max(width, height) > MaxSide:
		return fmt.Errorf("the image is %d×%d, and a side may be %d pixels; cut the image into a grid of chunks", width, height, MaxSide)
	}
	r.channels = form.channels
	return nil
}

// inflate fills a row as it is stored: its filter's byte, and then its filtered pixels.
func (r *decoder) inflate(row []byte, last bool) error {
	_, err := io.ReadFull(r.data, row)
	if err == nil && row[0] > lastFilter {
		err = errDamaged
	}
	if err == nil && last {
		err = r.finish()
	}
	return explain(err)
}

// finish reads the checksums that follow the last row.
func (r *decoder) finish() error {
	if _, err := io.ReadFull(r.data, make([]byte, 1)); err != io.EOF {
		return cmp.Or(err, errDamaged)
	}
	_, err := io.Copy(io.Discard, r.compressed)
	return err
}

func explain(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the image is cut short")
	case corrupt || errors.Is(err, zlib.ErrChecksum) || errors.Is(err, zlib.ErrHeader):
		return errDamaged
	}
	return err
}
