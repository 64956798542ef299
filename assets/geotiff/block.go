package geotiff

import (
	"bufio"
	standardlzw "compress/lzw"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/image/tiff/lzw"
)

// blockKey names a block by its place among the blocks.
type blockKey struct {
	layout             *layout
	plane, column, row int
}

// decode returns a block's samples, little-endian and a byte or more each. It returns nil for a block
// that a sparse file leaves out.
func (k blockKey) decode() ([]byte, error) {
	l := k.layout
	stored := k.stored()
	if stored == nil {
		return nil, nil
	}
	rows := min(l.blockHeight, l.height-k.row*l.blockHeight) // Some writers omit the rows below the image.
	data := make([]byte, rows*l.storedRowBytes())
	if err := l.decompress(data, stored); err != nil {
		if failure, ok := errors.AsType[readError](err); ok {
			return nil, failure.error
		}
		return nil, newCorruptionError("the strip or tile at column %d, row %d cannot be decoded (%v)", k.column*l.blockWidth, k.row*l.blockHeight, err)
	}
	if l.bits%8 != 0 {
		return l.unpack(data), nil
	}
	if l.predictor == floatPredictor {
		undoFloatPredictor(data, l.blockRowBytes(), l.blockBands(), l.sampleBytes())
		return data, nil
	}
	if l.order == binary.BigEndian && l.bits > 8 {
		for sample := range slices.Chunk(data, l.sampleBytes()) {
			slices.Reverse(sample)
		}
	}
	if l.predictor == horizontalPredictor {
		for row := range slices.Chunk(data, l.blockRowBytes()) {
			addUp(row, l.blockBands(), l.sampleBytes())
		}
	}
	return data, nil
}

func (k blockKey) stored() *io.SectionReader {
	l := k.layout
	index := (k.plane*divideUp(l.down(), l.parts)+k.row/l.parts)*l.across() + k.column
	skip := int64(k.row%l.parts*l.blockHeight) * int64(l.storedRowBytes())
	if l.lengths[index] == 0 {
		return nil
	}
	return io.NewSectionReader(l.source, int64(l.offsets[index])+skip, max(int64(l.lengths[index])-skip, 0))
}

func (l *layout) decompress(data []byte, stored *io.SectionReader) (err error) {
	var plain io.Reader = stored
	switch l.compression {
	case jpegCompression:
		return l.decodeJPEG(data, stored)
	case webpCompression:
		return l.decodeWebP(data, stored)
	case packBits:
		return unpackBits(data, bufio.NewReader(stored))
	case lzwCompression:
		plain = newLZWReader(stored)
	case zlibCompression, oldZlibCompression:
		if plain, err = zlib.NewReader(stored); err != nil {
			return err
		}
	case zstdCompression:
		decoder, err := zstd.NewReader(stored, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return err
		}
		defer decoder.Close()
		plain = decoder
	}
	if _, err = io.ReadFull(plain, data); err != nil || l.compression == uncompressed || l.compression == lzwCompression {
		return err
	}
	// A stream's checksum is checked only on reaching its end, and the last strip may be padded.
	_, err = io.Copy(io.Discard, io.LimitReader(plain, int64(l.blockHeight)*int64(l.storedRowBytes())))
	return err
}

// newLZWReader also reads the LZW of writers before TIFF 6.0, whose initial clear code has its least
// significant bit first.
func newLZWReader(stored io.Reader) io.Reader {
	buffered := bufio.NewReader(stored)
	if head, err := buffered.Peek(2); err == nil && head[0] == 0 && head[1]&1 == 1 {
		return standardlzw.NewReader(buffered, standardlzw.LSB, 8)
	}
	return lzw.NewReader(buffered, lzw.MSB, 8)
}

func unpackBits(data []byte, packed *bufio.Reader) error {
	for len(data) > 0 {
		code, err := packed.ReadByte()
		count := 0
		switch {
		case err != nil:
		case code < 128:
			count, err = io.ReadFull(packed, data[:min(int(code)+1, len(data))])
		case code > 128:
			count = min(257-int(code), len(data))
			code, err = packed.ReadByte()
			for i := range count {
				data[i] = code
			}
		}
		if err != nil {
			return err
		}
		data = data[count:]
	}
	return nil
}

// unpack expands samples of 1 to 15 bits to 1 or 2 bytes each.
func (l *layout) unpack(packed []byte) []byte {
	data := make([]byte, 0, len(packed)/l.storedRowBytes()*l.blockRowBytes())
	for row := range slices.Chunk(packed, l.storedRowBytes()) {
		var buffer uint32
		bitCount := 0
		for range l.blockWidth * l.blockBands() {
			for ; bitCount < l.bits; bitCount += 8 {
				buffer = buffer<<8 | uint32(row[0])
				row = row[1:]
			}
			bitCount -= l.bits
			sample := buffer >> bitCount & (1<<l.bits - 1)
			data = append(data, byte(sample))
			if l.bits > 8 {
				data = append(data, byte(sample>>8))
			}
		}
	}
	return data
}
