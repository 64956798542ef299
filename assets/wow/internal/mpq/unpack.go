package mpq

import (
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zlib"

	"github.com/overland-engine/overland/assets/wow/internal/chunked"
)

// The byte that opens a compressed sector.
const (
	methodZlib    = 0x02
	methodImplode = 0x08
	methodBzip2   = 0x10
	methodLZMA    = 0x12
	methodSparse  = 0x20
)

// unpacker keeps its zlib reader from sector to sector, since making one costs more than using it.
type unpacker struct {
	packed bytes.Reader
	zlib   io.ReadCloser
}

// unpack fills plain exactly.
func (u *unpacker) unpack(plain []byte, method byte, packed []byte) (err error) {
	u.packed.Reset(packed)
	switch {
	case method == methodZlib:
		err = u.inflate(plain)
	case method == methodBzip2:
		err = readExactly(plain, bzip2.NewReader(&u.packed))
	case method == methodImplode:
		err = explode(plain, packed)
	case method == methodLZMA, method&methodSparse != 0:
		return chunked.Later("the file is compressed with LZMA or as sparse data")
	default:
		return fmt.Errorf("the file's compression method, %#02x, is not read; pack the file with zlib", method)
	}
	if err != nil {
		return chunked.Damaged("a sector cannot be unpacked: %v", err)
	}
	return nil
}

func (u *unpacker) inflate(plain []byte) (err error) {
	if used, ok := u.zlib.(zlib.Resetter); ok {
		err = used.Reset(&u.packed, nil)
	} else {
		u.zlib, err = zlib.NewReader(&u.packed)
	}
	if err != nil {
		return err
	}
	return readExactly(plain, u.zlib)
}

// readExactly reads on to the end of the stream, which is where its checksum is tested.
func readExactly(plain []byte, stream io.Reader) error {
	if _, err := io.ReadFull(stream, plain); err != nil {
		return err
	}
	switch n, err := stream.Read(make([]byte, 1)); {
	case n > 0:
		return errors.New("the decompressed data is too long")
	case errors.Is(err, io.EOF):
		return nil
	default:
		return err
	}
}
