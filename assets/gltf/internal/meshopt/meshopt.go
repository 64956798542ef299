package meshopt

import (
	"errors"
	"fmt"
)

// maxCompressionRatio is that of a version 1 attribute stream of equal elements, which takes 1 byte for
// each 4 bytes of 256 elements.
const maxCompressionRatio = 1024

var errTruncated = errors.New("the compressed stream is truncated")

// Layout has the properties of the extension object that describe the decoded data.
type Layout struct {
	ByteStride int    `json:"byteStride"`
	Count      int    `json:"count"`
	Mode       string `json:"mode"`
	Filter     string `json:"filter"`
}

// Decode returns the Count × ByteStride bytes that stream encodes. It allocates them only if they equal
// byteLength, which the caller limits. An invalid stream or layout returns an error.
func Decode(stream []byte, layout Layout, byteLength int) ([]byte, error) {
	decode, err := layout.selectDecoder()
	if err != nil {
		return nil, err
	}
	applyFilter, err := layout.selectFilter()
	switch {
	case err != nil:
		return nil, err
	case layout.Count < 0 || byteLength/layout.ByteStride != layout.Count || byteLength%layout.ByteStride != 0:
		return nil, fmt.Errorf("count = %d and byteStride = %d do not match the buffer view's byteLength = %d", layout.Count, layout.ByteStride, byteLength)
	case len(stream) == 0 || byteLength/maxCompressionRatio > len(stream):
		return nil, errTruncated
	}
	output := make([]byte, byteLength)
	if err := decode(output, layout.ByteStride, stream[0], stream[1:]); err != nil {
		return nil, err
	}
	applyFilter(output, layout.ByteStride)
	return output, nil
}

// decoder fills output with elements of stride bytes, from the header byte and the body of a stream.
type decoder func(output []byte, stride int, header byte, body []byte) error

func (l *Layout) selectDecoder() (decoder, error) {
	switch {
	case l.Mode == "ATTRIBUTES":
		if l.ByteStride < 4 || l.ByteStride > 256 || l.ByteStride%4 != 0 {
			return nil, fmt.Errorf("byteStride = %d, expected a multiple of 4 from 4 to 256", l.ByteStride)
		}
		return decodeAttributes, nil
	case l.Mode != "TRIANGLES" && l.Mode != "INDICES":
		return nil, fmt.Errorf("mode = %.40q, expected ATTRIBUTES, TRIANGLES or INDICES", l.Mode)
	case l.ByteStride != 2 && l.ByteStride != 4:
		return nil, fmt.Errorf("byteStride = %d, expected 2 or 4 in mode %s", l.ByteStride, l.Mode)
	case l.Mode == "INDICES":
		return decodeIndices, nil
	case l.Count%3 != 0:
		return nil, fmt.Errorf("count = %d, expected a multiple of 3 in mode TRIANGLES", l.Count)
	}
	return decodeTriangles, nil
}

// reader reads a stream's body. Past the end it returns zeros, and [reader.finish] reports the error.
type reader struct {
	remaining   []byte
	isTruncated bool
}

// newReader returns a reader of body without its last tailSize bytes, and those bytes.
func newReader(body []byte, tailSize int) (r *reader, tail []byte) {
	r = &reader{remaining: body}
	data := r.readBytes(max(len(body)-tailSize, 0))
	tail = r.readBytes(tailSize)
	r.remaining = data
	return r, tail
}

func (r *reader) readBytes(count int) []byte {
	if count > len(r.remaining) {
		r.isTruncated = true
		return make([]byte, count)
	}
	data := r.remaining[:count]
	r.remaining = r.remaining[count:]
	return data
}

func (r *reader) readByte() byte { return r.readBytes(1)[0] }

// readVarint reads an unsigned LEB128 of at most 5 bytes, and discards the bits above 32.
func (r *reader) readVarint() (value uint32) {
	for shift := 0; shift < 32; shift += 7 {
		next := r.readByte()
		value |= uint32(next&0x7f) << shift
		if next < 0x80 {
			break
		}
	}
	return value
}

func (r *reader) finish() error {
	switch {
	case r.isTruncated:
		return errTruncated
	case len(r.remaining) > 0:
		return fmt.Errorf("the compressed stream has %d unused bytes", len(r.remaining))
	}
	return nil
}

func decodeZigzag[T uint8 | uint16 | uint32](value T) T { return value>>1 ^ -(value & 1) }
