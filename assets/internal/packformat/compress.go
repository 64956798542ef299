package packformat

import (
	"fmt"
	"slices"

	"github.com/klauspost/compress/zstd"
)

const (
	// codecZstd is the first byte of every tile, cell, model and texture so far. Another value can
	// name another encoding, such as JPEG, without a new version of the format.
	codecZstd = 1
	// windowBytes bounds the memory that compressing and decompressing take.
	windowBytes = 1 << 20
)

// Encoder encodes what a pack stores. It is safe for concurrent use.
type Encoder struct {
	zstd    *zstd.Encoder
	scratch scratch
}

// NewEncoder returns an encoder. It needs no closing.
func NewEncoder() (*Encoder, error) {
	compressor, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
		zstd.WithWindowSize(windowBytes), zstd.WithAllLitEntropyCompression(true))
	return &Encoder{zstd: compressor}, err
}

// compress gives each stream a frame of its own, and so its own entropy code.
func (e *Encoder) compress(streams ...[]byte) []byte {
	total := 0
	for _, stream := range streams {
		total += len(stream)
	}
	buffer := e.scratch.take(total + total/64 + 64)
	defer e.scratch.giveBack(buffer)
	data := appendCount(append((*buffer)[:0], codecZstd), total)
	for _, stream := range streams {
		data = e.zstd.EncodeAll(stream, data)
	}
	return slices.Clone(data) // It may be held for long, so it is no larger than it must be.
}

// Decoder decodes and validates what a pack stores. It is safe for concurrent use, and what it
// returns shares no memory with it or with its input.
type Decoder struct {
	zstd    *zstd.Decoder
	scratch scratch
}

// NewDecoder returns a decoder. It needs no closing.
func NewDecoder() (*Decoder, error) {
	decompressor, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true),
		zstd.WithDecoderMaxWindow(windowBytes))
	return &Decoder{zstd: decompressor}, err
}

// decompress passes at most limit bytes to parse, which must use them all and keep none.
func (d *Decoder) decompress(data []byte, limit int, parse func(*cursor)) error {
	c := cursor{rest: data}
	codec, size := c.byte(), c.uvarint()
	switch {
	case c.failed:
		return ErrMalformed
	case codec != codecZstd:
		return fmt.Errorf("the file uses codec %d, which this program does not know", codec)
	case size > uint64(limit):
		return fmt.Errorf("the file declares contents beyond the limit of %d bytes", limit)
	}
	// The spare bytes let zstd copy in whole words.
	buffer := d.scratch.take(int(size) + 64)
	defer d.scratch.giveBack(buffer)
	raw, err := d.zstd.DecodeAll(c.rest, (*buffer)[:0])
	if err != nil || len(raw) != int(size) {
		return ErrMalformed
	}
	c.rest = raw
	parse(&c)
	return c.finish()
}

// validated returns what was decoded only if it is fit to use.
func validated[T interface{ Validate() error }](value T, err error) (T, error) {
	if err == nil {
		err = value.Validate()
	}
	if err != nil {
		var none T
		return none, err
	}
	return value, nil
}
