package pngrows

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
)

var errDamaged = errors.New("the PNG is damaged; export the image again")

// chunks reads a PNG's chunks, and checks the sum of each that is read to its end.
type chunks struct {
	from *bufio.Reader
	name string
	left uint32
	sum  uint32
}

// next skips the rest of this chunk, if there is one, and begins another.
func (c *chunks) next() error {
	if c.name != "" {
		if _, err := io.Copy(io.Discard, c); err != nil {
			return err
		}
		var sum uint32
		if err := binary.Read(c.from, binary.BigEndian, &sum); err != nil {
			return err
		}
		if sum != c.sum {
			return errDamaged
		}
	}
	var head [8]byte
	_, err := io.ReadFull(c.from, head[:])
	c.left, c.name, c.sum = binary.BigEndian.Uint32(head[:]), string(head[4:]), crc32.ChecksumIEEE(head[4:])
	return err
}

// Read ends with the chunk.
func (c *chunks) Read(p []byte) (int, error) {
	if c.left == 0 {
		return 0, io.EOF
	}
	n, err := c.from.Read(p[:min(uint32(len(p)), c.left)])
	c.left, c.sum = c.left-uint32(n), crc32.Update(c.sum, crc32.IEEETable, p[:n])
	if err == io.EOF {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// imageData joins the IDAT chunks.
type imageData struct{ *chunks }

func (d imageData) Read(p []byte) (int, error) {
	for d.name == "IDAT" && d.left == 0 {
		if err := d.next(); errors.Is(err, io.EOF) {
			return 0, io.ErrUnexpectedEOF
		} else if err != nil {
			return 0, err
		}
	}
	if d.name != "IDAT" {
		return 0, io.EOF
	}
	return d.chunks.Read(p)
}
