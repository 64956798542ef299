package mpq

import (
	"errors"
	"io"
)

// The PKWARE Data Compression Library's format is LZ77 with fixed prefix codes. A code is given here
// by how many of its symbols have 1 bit, 2 bits and so on; symbols are numbered in that order.
type prefixCode [8]int

var (
	lengthCode   = prefixCode{0, 1, 3, 3, 4, 3, 2, 0}
	distanceCode = prefixCode{0, 1, 0, 2, 4, 15, 26, 16}
	// leastLength is the shortest copy that each length symbol stands for.
	leastLength = [16]int{3, 2, 4, 5, 6, 7, 8, 9, 10, 12, 16, 24, 40, 72, 136, 264}
)

const endOfStream = 519

// bitReader takes the low bit of each byte first, and gives zeros beyond the end.
type bitReader struct {
	data []byte
	at   int
}

func (r *bitReader) bits(count int) (value int) {
	for i := range count {
		if r.at/8 < len(r.data) {
			value |= int(r.data[r.at/8]>>(r.at%8)&1) << i
		}
		r.at++
	}
	return value
}

// symbol reads a canonical code whose bits are stored inverted. Both codes are complete.
func (r *bitReader) symbol(code *prefixCode) (symbol int) {
	rank := 0
	for _, count := range code {
		if rank = 2*rank + 1 - r.bits(1); rank < count {
			break
		}
		symbol, rank = symbol+count, rank-count
	}
	return symbol + rank
}

func explode(plain, packed []byte) error {
	r := bitReader{data: packed}
	codedLiterals, windowBits := r.bits(8), r.bits(8)
	if codedLiterals != 0 || windowBits < 4 || windowBits > 6 {
		return errors.New("the file is not in the binary mode of PKWARE implode")
	}
	for done := 0; done < len(plain); {
		if r.bits(1) == 0 {
			plain[done] = byte(r.bits(8))
			done++
			continue
		}
		symbol, lowBits := r.symbol(&lengthCode), windowBits
		length := leastLength[symbol] + r.bits(max(symbol-7, 0))
		if length == 2 {
			lowBits = 2
		}
		distance := r.symbol(&distanceCode) << lowBits
		if distance += r.bits(lowBits) + 1; length == endOfStream || distance > done || length > len(plain)-done {
			return errors.New("a copy lies outside the data")
		}
		for end := done + length; done < end; done++ {
			plain[done] = plain[done-distance]
		}
	}
	if r.at > 8*len(packed) {
		return io.ErrUnexpectedEOF
	}
	return nil
}
