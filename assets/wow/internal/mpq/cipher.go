package mpq

import "encoding/binary"

// The four hashes of a name.
const (
	hashSlot = iota
	hashCheckA
	hashCheckB
	hashKey
)

// scramble is the table behind the hashes and the cipher. It never changes.
var scramble = func() (table [5][256]uint32) {
	seed := uint32(0x100001)
	draw := func() uint32 {
		seed = (125*seed + 3) % 0x2AAAAB
		return seed & 0xFFFF
	}
	for i := range 256 {
		for j := range table {
			high := draw()
			table[j][i] = high<<16 | draw()
		}
	}
	return table
}()

func hash(name string, kind int) uint32 {
	a, b := uint32(0x7FED7FED), uint32(0xEEEEEEEE)
	for i := range len(name) {
		c := name[i]
		switch {
		case c == '/':
			c = '\\'
		case 'a' <= c && c <= 'z':
			c -= 'a' - 'A'
		}
		a = scramble[kind][c] ^ (a + b)
		b = uint32(c) + a + 33*b + 3
	}
	return a
}

// decrypt leaves any bytes after the last whole word as they are.
func decrypt(data []byte, key uint32) {
	for state := uint32(0xEEEEEEEE); len(data) >= 4; data = data[4:] {
		state += scramble[4][key&0xFF]
		plain := binary.LittleEndian.Uint32(data) ^ (key + state)
		binary.LittleEndian.PutUint32(data, plain)
		key = (^key<<21 + 0x11111111) | key>>11
		state = plain + 33*state + 3
	}
}
