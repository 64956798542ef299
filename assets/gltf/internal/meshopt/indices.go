package meshopt

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// putInteger stores the low bits of value in all 1, 2 or 4 bytes of output.
func putInteger(output []byte, value uint32) {
	var encoded [4]byte
	binary.LittleEndian.PutUint32(encoded[:], value)
	copy(output, encoded[:])
}

func decodeIndices(output []byte, stride int, header byte, body []byte) error {
	if header != 0xd1 {
		return fmt.Errorf("header byte = %#02x, expected 0xd1", header)
	}
	r, _ := newReader(body, 4)
	var baselines [2]uint32
	for index := range slices.Chunk(output, stride) {
		code := r.readVarint()
		baselines[code&1] += decodeZigzag(code >> 1)
		putInteger(index, baselines[code&1])
	}
	return r.finish()
}

// fifo holds the 16 values that were pushed last.
type fifo[T any] struct {
	values        [16]T
	pushCount     int
	hasUnderflown bool
}

func (f *fifo[T]) push(value T) {
	f.values[f.pushCount&15] = value
	f.pushCount++
}

// getRecent returns the value that age others were pushed after.
func (f *fifo[T]) getRecent(age byte) T {
	f.hasUnderflown = f.hasUnderflown || int(age) >= f.pushCount
	return f.values[(f.pushCount-1-int(age))&15]
}

// The vertex codes that do not refer to the vertex FIFO.
const (
	nextVertex      = 0x0
	decrementedLast = 0xd
	incrementedLast = 0xe
	explicitVertex  = 0xf
)

type triangleDecoder struct {
	*reader
	codeTable []byte
	// next is the lowest index that has not been used, and last is the base of explicit indices.
	next, last uint32
	edges      fifo[[2]uint32]
	vertices   fifo[uint32]
}

func decodeTriangles(output []byte, stride int, header byte, body []byte) error {
	if header != 0xe1 {
		return fmt.Errorf("header byte = %#02x, expected 0xe1", header)
	}
	var d triangleDecoder
	d.reader, d.codeTable = newReader(body, 16)
	for _, code := range d.readBytes(len(output) / stride / 3) {
		var triangle [3]uint32
		if code < 0xf0 {
			triangle = d.decodeFromEdge(code)
		} else {
			triangle = d.decodeFromVertices(code)
		}
		d.edges.push([2]uint32{triangle[2], triangle[1]})
		d.edges.push([2]uint32{triangle[0], triangle[2]})
		for _, index := range triangle {
			putInteger(output[:stride], index)
			output = output[stride:]
		}
	}
	if !d.isTruncated && (d.edges.hasUnderflown || d.vertices.hasUnderflown) {
		return errors.New("a triangle code refers to an empty FIFO entry")
	}
	return d.finish()
}

// decodeNewVertex returns the index for nextVertex or explicitVertex.
func (d *triangleDecoder) decodeNewVertex(code byte) uint32 {
	if code == nextVertex {
		d.next++
		return d.next - 1
	}
	d.last += decodeZigzag(d.readVarint())
	return d.last
}

func (d *triangleDecoder) decodeFromEdge(code byte) [3]uint32 {
	edge := d.edges.getRecent(code >> 4)
	var third uint32
	switch vertexCode := code & 15; vertexCode {
	case nextVertex, explicitVertex:
		third = d.decodeNewVertex(vertexCode)
	case decrementedLast:
		d.last--
		third = d.last
	case incrementedLast:
		d.last++
		third = d.last
	default:
		return [3]uint32{edge[0], edge[1], d.vertices.getRecent(vertexCode)}
	}
	d.vertices.push(third)
	return [3]uint32{edge[0], edge[1], third}
}

func (d *triangleDecoder) decodeFromVertices(code byte) (triangle [3]uint32) {
	firstCode, otherCodes := byte(nextVertex), d.codeTable[code&15]
	if code >= 0xfe {
		otherCodes = d.readByte()
		if otherCodes == 0 {
			d.next = 0
		}
	}
	if code == 0xff {
		firstCode = explicitVertex
	}
	previousVertices := d.vertices // All three codes refer to the FIFO as it was before this triangle.
	for i, vertexCode := range [3]byte{firstCode, otherCodes >> 4, otherCodes & 15} {
		if vertexCode == nextVertex || vertexCode == explicitVertex {
			triangle[i] = d.decodeNewVertex(vertexCode)
			d.vertices.push(triangle[i])
		} else {
			triangle[i] = previousVertices.getRecent(vertexCode - 1)
		}
	}
	d.vertices.hasUnderflown = previousVertices.hasUnderflown
	d.edges.push([2]uint32{triangle[1], triangle[0]})
	return triangle
}
