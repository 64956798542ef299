package pmtiles

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

type compression uint8

// Writers give 0, unknown, for pictures that they have left as they are.
const (
	withGzip compression = iota + 2
	withBrotli
	withZstd
)

func (c compression) check() error {
	switch {
	case c == withBrotli:
		return errors.New("the archive is compressed with Brotli, which is not read; write the archive again with gzip or zstd")
	case c > withZstd:
		return fmt.Errorf("the archive uses compression %d, which PMTiles does not define", c)
	}
	return nil
}

func (c compression) expand(data []byte, limit int64) ([]byte, error) {
	var stream io.Reader
	switch c {
	case withGzip:
		reader, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return nil, errDamaged
		}
		stream = reader
	case withZstd:
		reader, err := zstd.NewReader(bytes.NewReader(data), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(uint64(limit)))
		if err != nil {
			return nil, err
		}
		defer reader.Close()
		stream = reader
	default:
		return data, nil
	}
	expanded, err := io.ReadAll(io.LimitReader(stream, limit+1))
	if err != nil {
		return nil, errDamaged
	}
	return expanded, checkLength(uint64(len(expanded)), limit)
}

func checkLength(length uint64, limit int64) error {
	if length > uint64(limit) {
		return fmt.Errorf("a part of the archive is larger than the limit of %d MiB", limit>>20)
	}
	return nil
}
