package exr

import (
	"encoding/binary"
	"math/bits"
)

// pizDecoder reverses PIZ compression, which splits a chunk into one plane of 16-bit words per channel,
// replaces each word by its rank among the words that occur, applies a Haar wavelet transform to each
// plane, and Huffman-codes the result.
type pizDecoder struct {
	huffman     huffmanDecoder
	wordsByRank []uint16
	words       []uint16
	plane       []byte
}

// decodePlane returns the selected channel's samples in little-endian order. They are valid until the
// next call. wordCount is the size of all channels.
func (d *pizDecoder) decodePlane(c *chunk, input []byte, wordCount int) ([]byte, error) {
	input, isValid := d.readBitmap(input)
	if !isValid || len(input) < 4 {
		return nil, errCorrupt
	}
	codedSize := readInt32(input)
	d.words = resizeBuffer(d.words, wordCount)
	if codedSize < 0 || codedSize > len(input)-4 || !d.huffman.decode(d.words, input[4:][:codedSize]) {
		return nil, errCorrupt
	}
	ranks := d.words
	for i := range c.channelIndex {
		rowWordCount, rowCount := c.getPlaneSize(&c.channels[i])
		ranks = ranks[rowWordCount*rowCount:]
	}
	wordsPerSample := c.channels[c.channelIndex].getSampleBytes() / 2
	ranks = ranks[:c.width*c.height*wordsPerSample]
	for i := range wordsPerSample {
		invertWavelet(ranks[i:], c.width, c.height, wordsPerSample, len(d.wordsByRank) > 1<<14)
	}
	d.plane = resizeBuffer(d.plane, 2*len(ranks))
	for i, rank := range ranks {
		if int(rank) >= len(d.wordsByRank) {
			return nil, errCorrupt
		}
		binary.LittleEndian.PutUint16(d.plane[2*i:], d.wordsByRank[rank])
	}
	return d.plane, nil
}

// readBitmap fills wordsByRank from the nonzero part of a bitmap of the words that occur. The word 0
// always has rank 0.
func (d *pizDecoder) readBitmap(input []byte) (rest []byte, isValid bool) {
	if len(input) < 4 {
		return nil, false
	}
	firstByte, lastByte := int(binary.LittleEndian.Uint16(input)), int(binary.LittleEndian.Uint16(input[2:]))
	byteCount := max(lastByte-firstByte+1, 0)
	if lastByte >= 1<<16/8 || byteCount > len(input)-4 {
		return nil, false
	}
	d.wordsByRank = append(d.wordsByRank[:0], 0)
	for i, mask := range input[4:][:byteCount] {
		for ; mask != 0; mask &= mask - 1 {
			if word := 8*(firstByte+i) + bits.TrailingZeros8(mask); word != 0 {
				d.wordsByRank = append(d.wordsByRank, uint16(word))
			}
		}
	}
	return input[4+byteCount:], true
}

// invertWavelet reverses the transform in place, from the coarsest level to the finest. Horizontal
// neighbors are stride apart in words. isModular selects the variant for ranks of over 14 bits.
func invertWavelet(words []uint16, width, height, stride int, isModular bool) {
	for step := 1 << bits.Len(uint(min(width, height))) >> 2; step >= 1; step /= 2 {
		right, down := step*stride, step*stride*width
		// A remainder of at least step columns or rows is transformed along one axis only.
		for y := 0; y+step <= height; y += 2 * step {
			hasRowBelow := y+2*step <= height
			for x := 0; x+step <= width; x += 2 * step {
				i := (y*width + x) * stride
				switch hasColumnRight := x+2*step <= width; {
				case hasRowBelow && hasColumnRight:
					topLeft, bottomLeft := invertPair(words[i], words[i+down], isModular)
					topRight, bottomRight := invertPair(words[i+right], words[i+down+right], isModular)
					words[i], words[i+right] = invertPair(topLeft, topRight, isModular)
					words[i+down], words[i+down+right] = invertPair(bottomLeft, bottomRight, isModular)
				case hasRowBelow:
					words[i], words[i+down] = invertPair(words[i], words[i+down], isModular)
				case hasColumnRight:
					words[i], words[i+right] = invertPair(words[i], words[i+right], isModular)
				}
			}
		}
	}
}

// invertPair returns the two values that have the given mean and difference.
func invertPair(mean, difference uint16, isModular bool) (first, second uint16) {
	if isModular {
		second = mean - difference>>1
		return second + difference - 1<<15, second
	}
	second = mean - uint16(int16(difference)>>1)
	return second + difference, second
}
