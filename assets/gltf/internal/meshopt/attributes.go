package meshopt

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
)

const (
	groupSize        = 16
	maxBlockElements = 256
	maxBlockBytes    = 8192
	// channelSize is the number of consecutive bytes of an element that share a delta mode.
	channelSize = 4
)

// The delta modes of a channel, in the low 4 bits of its mode byte.
const (
	byteDeltas = iota
	shortDeltas
	xorDeltas
)

func decodeAttributes(output []byte, stride int, header byte, body []byte) error {
	var controlSize, minTailSize int
	switch header {
	case 0xa0:
		minTailSize = 32
	case 0xa1:
		controlSize, minTailSize = stride/channelSize, 24
	default:
		return fmt.Errorf("header byte = %#02x, expected 0xa0 or 0xa1", header)
	}
	r, tail := newReader(body, max(stride+controlSize, minTailSize))
	tail = tail[len(tail)-stride-controlSize:]
	channelModes := make([]byte, stride/channelSize)
	copy(channelModes, tail[stride:])
	for channel, mode := range channelModes {
		if mode > shortDeltas && mode&15 != xorDeltas {
			return fmt.Errorf("channel %d has the unknown mode %#02x", channel, mode)
		}
	}
	var deltas [maxBlockElements]byte
	for block := range slices.Chunk(output, stride*min(maxBlockBytes/stride&^(groupSize-1), maxBlockElements)) {
		controls, elementCount := r.readBytes(controlSize), len(block)/stride
		for offset := range stride {
			r.readDeltas(&deltas, elementCount, controls, offset)
			for element, delta := range deltas[:elementCount] {
				block[element*stride+offset] = delta
			}
		}
		if r.isTruncated {
			return errTruncated
		}
	}
	accumulateDeltas(output, tail[:stride], channelModes)
	return r.finish()
}

// readDeltas reads the data block of the byte at offset in each element. Version 0 has no controls.
func (r *reader) readDeltas(deltas *[maxBlockElements]byte, elementCount int, controls []byte, offset int) {
	bitCounts := [4]int{0, 2, 4, 8}
	if len(controls) > 0 {
		switch getBitPair(controls, offset) {
		case 0:
			bitCounts = [4]int{0, 1, 2, 4}
		case 1:
			bitCounts = [4]int{1, 2, 4, 8}
		case 2:
			clear(deltas[:])
			return
		default:
			copy(deltas[:], r.readBytes(elementCount))
			return
		}
	}
	groupCount := (elementCount + groupSize - 1) / groupSize
	groupModes := r.readBytes((groupCount + 3) / 4)
	for group := range groupCount {
		r.readGroup(deltas[group*groupSize:][:groupSize], bitCounts[getBitPair(groupModes, group)])
	}
}

func getBitPair(packed []byte, index int) byte { return packed[index/4] >> (index % 4 * 2) & 3 }

// readGroup reads 16 deltas of bitCount bits. One with every bit set is replaced by a byte that follows.
func (r *reader) readGroup(deltas []byte, bitCount int) {
	packed := r.readBytes(groupSize * bitCount / 8)
	if bitCount%8 == 0 {
		clear(deltas[copy(deltas, packed):])
		return
	}
	sentinel := byte(1<<bitCount - 1)
	for index := range deltas {
		shift := index * bitCount % 8
		if bitCount > 1 {
			shift = 8 - bitCount - shift
		}
		deltas[index] = packed[index*bitCount/8] >> shift & sentinel
		if deltas[index] == sentinel {
			deltas[index] = r.readByte()
		}
	}
}

// accumulateDeltas replaces each element's deltas with its values. The first is relative to baseline.
func accumulateDeltas(elements, baseline, channelModes []byte) {
	order, previous := binary.LittleEndian, baseline
	for element := range slices.Chunk(elements, len(baseline)) {
		for channel, mode := range channelModes {
			value, base := element[channel*channelSize:][:channelSize], previous[channel*channelSize:]
			switch mode {
			case byteDeltas:
				for i := range value {
					value[i] = base[i] + decodeZigzag(value[i])
				}
			case shortDeltas:
				order.PutUint16(value, order.Uint16(base)+decodeZigzag(order.Uint16(value)))
				order.PutUint16(value[2:], order.Uint16(base[2:])+decodeZigzag(order.Uint16(value[2:])))
			default:
				order.PutUint32(value, order.Uint32(base)^bits.RotateLeft32(order.Uint32(value), -int(mode>>4)))
			}
		}
		previous = element
	}
}
