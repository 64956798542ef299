package exr

import "encoding/binary"

const (
	huffmanHeaderBytes = 20
	// maxCodeLength is the number of bits that peekBits guarantees. The format allows 58, but a code of
	// over 45 bits would require more symbols than a chunk can hold.
	maxCodeLength = 57
	// lookupBits is the length of the longest code that is decoded with one table lookup.
	lookupBits = 12

	// In the table of code lengths, values from firstShortRun on stand for 2 to 5 unused symbols, and
	// longRun is followed by 8 bits that count 6 or more.
	firstShortRun = 59
	longRun       = 63
)

// huffmanDecoder decodes PIZ's canonical Huffman code, in which the longest codes are numerically the
// lowest and the highest symbol repeats the previous word.
type huffmanDecoder struct {
	// symbols has the symbols of each code length in ascending order, and firstCode the code of the first.
	symbols   [maxCodeLength + 1][]uint32
	firstCode [maxCodeLength + 1]uint64
	// lookup has symbol<<8 | length for each prefix that starts with a short code, and otherwise 0.
	lookup [1 << lookupBits]uint32
}

// peekBits returns the bits from position on, most significant first. Bits past the end are 0.
func peekBits(data []byte, position int64) uint64 {
	if index := position >> 3; index+8 <= int64(len(data)) {
		return binary.BigEndian.Uint64(data[index:]) << (position & 7)
	}
	var padded [8]byte
	copy(padded[:], data[min(position>>3, int64(len(data))):])
	return binary.BigEndian.Uint64(padded[:]) << (position & 7)
}

// decode reports whether input is valid and holds exactly len(words) words.
func (d *huffmanDecoder) decode(words []uint16, input []byte) bool {
	if len(input) < huffmanHeaderBytes {
		return false
	}
	firstSymbol, repeatSymbol := binary.LittleEndian.Uint32(input), binary.LittleEndian.Uint32(input[4:])
	bitCount := int64(binary.LittleEndian.Uint32(input[12:]))
	if repeatSymbol > 1<<16 {
		return false
	}
	data, isValid := d.readCodeLengths(input[huffmanHeaderBytes:], firstSymbol, repeatSymbol)
	if !isValid || bitCount > 8*int64(len(data)) || !d.assignCodes() {
		return false
	}
	var position int64
	for wordIndex := 0; wordIndex < len(words); {
		next := peekBits(data, position)
		entry := d.lookup[next>>(64-lookupBits)]
		if entry == 0 {
			entry = d.findLongCode(next)
		}
		position += int64(entry & 0xff)
		if entry == 0 || position > bitCount {
			return false
		}
		if entry>>8 != repeatSymbol {
			words[wordIndex] = uint16(entry >> 8)
			wordIndex++
			continue
		}
		runEnd := wordIndex + int(peekBits(data, position)>>56)
		position += 8
		if wordIndex == 0 || runEnd > len(words) {
			return false
		}
		for ; wordIndex < runEnd; wordIndex++ {
			words[wordIndex] = words[wordIndex-1]
		}
	}
	return position == bitCount
}

// readCodeLengths fills symbols from the table at the start of input, and returns the bytes after it.
func (d *huffmanDecoder) readCodeLengths(input []byte, firstSymbol, lastSymbol uint32) (rest []byte, isValid bool) {
	for length := range d.symbols {
		d.symbols[length] = d.symbols[length][:0]
	}
	var position int64
	for symbol := firstSymbol; symbol <= lastSymbol; symbol++ {
		next := peekBits(input, position)
		position += 6
		switch length := uint32(next >> 58); {
		case length == longRun:
			symbol += uint32(uint8(next>>50)) + 5
			position += 8
		case length >= firstShortRun:
			symbol += length - firstShortRun + 1
		case length > maxCodeLength:
			return nil, false
		case length > 0:
			d.symbols[length] = append(d.symbols[length], symbol)
		}
	}
	if position > 8*int64(len(input)) {
		return nil, false
	}
	return input[(position+7)/8:], true
}

// assignCodes fills firstCode and lookup, and reports whether the codes of each length fit that length.
func (d *huffmanDecoder) assignCodes() bool {
	clear(d.lookup[:])
	var code uint64
	for length := maxCodeLength; length > 0; length-- {
		d.firstCode[length] = code
		end := code + uint64(len(d.symbols[length]))
		if end > 1<<length {
			return false
		}
		for i := 0; length <= lookupBits && i < len(d.symbols[length]); i++ {
			entries := d.lookup[(code+uint64(i))<<(lookupBits-length):][:1<<(lookupBits-length)]
			for j := range entries {
				entries[j] = d.symbols[length][i]<<8 | uint32(length)
			}
		}
		code = end / 2
	}
	return true
}

// findLongCode returns a lookup entry for the code of over lookupBits bits that starts next, or 0.
func (d *huffmanDecoder) findLongCode(next uint64) uint32 {
	for length := lookupBits + 1; length <= maxCodeLength; length++ {
		if index := next>>(64-length) - d.firstCode[length]; index < uint64(len(d.symbols[length])) {
			return d.symbols[length][index]<<8 | uint32(length)
		}
	}
	return 0
}
