package geotiff

import (
	"cmp"
	"encoding/binary"
	"io"
	"math"
	"strings"

	"github.com/overland-engine/overland/assets/mapframe"
)

// container is the outer structure of a TIFF: a chain of directories.
type container struct {
	source io.ReaderAt
	size   uint64
	order  binary.ByteOrder
	// offsetBytes is 4, or 8 in a BigTIFF.
	offsetBytes int
}

// directory is the tags of one image. A tag that cannot be read counts as absent and sets err.
type directory struct {
	*container
	fields map[tag]field
	next   uint64
	err    error
}

type field struct {
	kind  uint16
	count uint64
	// place holds the values if they fit, and otherwise their offset.
	place []byte
}

const doubleField = 12

// itemBytes returns 0 for a type that none of the tags that are read may have.
func (f field) itemBytes() int {
	switch f.kind {
	case 1, 2, 6, 7:
		return 1
	case 3, 8:
		return 2
	case 4, 9, 13:
		return 4
	case doubleField, 16, 17, 18:
		return 8
	}
	return 0
}

func firstDirectory(source io.ReaderAt, size int64) (*directory, error) {
	c := &container{source: source, size: uint64(size), order: binary.LittleEndian, offsetBytes: 4}
	header, err := c.read(0, 16)
	if err != nil {
		return nil, err
	}
	switch string(header[:4]) {
	case "II*\x00":
	case "II+\x00":
		c.offsetBytes = 8
	case "MM\x00*":
		c.order = binary.BigEndian
	case "MM\x00+":
		c.order, c.offsetBytes = binary.BigEndian, 8
	default:
		return nil, errNotTIFF
	}
	return c.directory(c.unsigned(header[c.offsetBytes:][:c.offsetBytes]))
}

func (c *container) holds(offset, length uint64) bool {
	return offset <= c.size && length <= c.size-offset
}

func (c *container) read(offset, length uint64) ([]byte, error) {
	if !c.holds(offset, length) {
		return nil, errTruncated
	}
	data := make([]byte, length)
	_, err := io.ReadFull(io.NewSectionReader(c.source, int64(offset), int64(length)), data)
	return data, err
}

func (c *container) unsigned(data []byte) uint64 {
	switch len(data) {
	case 1:
		return uint64(data[0])
	case 2:
		return uint64(c.order.Uint16(data))
	case 4:
		return uint64(c.order.Uint32(data))
	}
	return c.order.Uint64(data)
}

func (c *container) directory(offset uint64) (*directory, error) {
	countBytes, entryBytes := uint64(2), 4+2*c.offsetBytes
	if c.offsetBytes == 8 {
		countBytes = 8
	}
	data, err := c.read(offset, countBytes)
	if err != nil {
		return nil, err
	}
	count := c.unsigned(data)
	if count > maxTags {
		return nil, newCorruptionError("an image directory has %d tags, and the limit is %d", count, maxTags)
	}
	if data, err = c.read(offset+countBytes, count*uint64(entryBytes)+uint64(c.offsetBytes)); err != nil {
		return nil, err
	}
	d := &directory{container: c, fields: map[tag]field{}}
	for ; len(data) > c.offsetBytes; data = data[entryBytes:] {
		d.fields[tag(c.order.Uint16(data))] = field{
			kind: c.order.Uint16(data[2:]), count: c.unsigned(data[4:][:c.offsetBytes]), place: data[4+c.offsetBytes : entryBytes],
		}
	}
	d.next = c.unsigned(data)
	return d, nil
}

func (d *directory) has(t tag) bool { return d.fields[t].count > 0 }

func (d *directory) bytes(t tag) []byte {
	f := d.fields[t]
	if f.count == 0 {
		return nil
	}
	if f.count > MaxBlocks || f.itemBytes() == 0 {
		d.err = cmp.Or(d.err, mapframe.NewConversionError(mapframe.Translate, "tag %d has %d values of type %d", t, f.count, f.kind))
		return nil
	}
	length := f.count * uint64(f.itemBytes())
	if length <= uint64(len(f.place)) {
		return f.place[:length]
	}
	data, err := d.read(d.unsigned(f.place), length)
	d.err = cmp.Or(d.err, err)
	return data
}

func (d *directory) integers(t tag) []uint64 {
	data, size := d.bytes(t), max(d.fields[t].itemBytes(), 1)
	values := make([]uint64, len(data)/size)
	for i := range values {
		values[i] = d.unsigned(data[i*size:][:size])
	}
	return values
}

// integer returns a tag's first value, held to what any int can take.
func (d *directory) integer(t tag, otherwise int) int {
	if values := d.integers(t); len(values) > 0 {
		return int(min(values[0], math.MaxInt32))
	}
	return otherwise
}

func (d *directory) doubles(t tag) []float64 {
	if d.fields[t].kind != doubleField {
		return nil
	}
	var values []float64
	for _, bits := range d.integers(t) {
		values = append(values, math.Float64frombits(bits))
	}
	return values
}

func (d *directory) text(t tag) string { return strings.TrimRight(string(d.bytes(t)), "\x00") }
