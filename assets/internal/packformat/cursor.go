package packformat

import (
	"encoding/binary"
	"math"
)

// cursor reads fields in turn. After a field that is not all there it gives zeros, so a decoder
// need only ask [cursor.finish].
type cursor struct {
	rest   []byte
	failed bool
}

func (c *cursor) fail() {
	c.rest, c.failed = nil, true
}

// finish reports whether every field was there and nothing is left over.
func (c *cursor) finish() error {
	if c.failed || len(c.rest) > 0 {
		return ErrMalformed
	}
	return nil
}

// take returns the next n bytes. The caller bounds n.
func (c *cursor) take(n int) []byte {
	if n > len(c.rest) {
		c.fail()
		return make([]byte, n)
	}
	taken := c.rest[:n:n]
	c.rest = c.rest[n:]
	return taken
}

func (c *cursor) uvarint() uint64 {
	value, n := binary.Uvarint(c.rest)
	if n <= 0 {
		c.fail()
		return 0
	}
	c.rest = c.rest[n:]
	return value
}

// upTo reads a number that must not exceed limit.
func (c *cursor) upTo(limit int) int {
	value := c.uvarint()
	if value > uint64(limit) {
		c.fail()
		return 0
	}
	return int(value)
}

// count reads the length of a list whose items take at least itemBytes each.
func (c *cursor) count(itemBytes int) int {
	return c.upTo(len(c.rest) / itemBytes)
}

// counted reads what [appendCounted] wrote.
func (c *cursor) counted() []byte { return c.take(c.count(1)) }

func (c *cursor) byte() byte       { return c.take(1)[0] }
func (c *cursor) hash() Hash       { return Hash(c.take(len(Hash{}))) }
func (c *cursor) uint32() uint32   { return binary.LittleEndian.Uint32(c.take(4)) }
func (c *cursor) uint64() uint64   { return binary.LittleEndian.Uint64(c.take(8)) }
func (c *cursor) float32() float32 { return math.Float32frombits(c.uint32()) }

func (c *cursor) float32s(into []float32) {
	for i := range into {
		into[i] = c.float32()
	}
}

func (c *cursor) float64s(into ...*float64) {
	for _, value := range into {
		*value = math.Float64frombits(c.uint64())
	}
}

func appendCount(data []byte, n int) []byte {
	return binary.AppendUvarint(data, uint64(n))
}

func appendCounted(data, item []byte) []byte {
	return append(appendCount(data, len(item)), item...)
}

func appendFloat32s(data []byte, values ...float32) []byte {
	for _, value := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
	}
	return data
}

func appendFloat64s(data []byte, values ...*float64) []byte {
	for _, value := range values {
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(*value))
	}
	return data
}
