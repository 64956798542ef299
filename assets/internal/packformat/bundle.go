package packformat

import "encoding/binary"

// slotBytes is the size of an entry in a bundle's directory: a key, a length and a checksum.
const slotBytes = 8 + 4 + 4

// Tile is one encoded height tile, image tile or cell.
type Tile struct {
	Key  Key
	Data []byte
}

// SealBundle returns the file that holds the tiles. Its body is their directory.
func SealBundle(kind Kind, tiles []Tile) (File, []byte) {
	var directory []byte
	tail := make([][]byte, len(tiles))
	for i, tile := range tiles {
		directory = binary.LittleEndian.AppendUint64(directory, uint64(tile.Key))
		directory = binary.LittleEndian.AppendUint32(directory, uint32(len(tile.Data)))
		directory = binary.LittleEndian.AppendUint32(directory, checksum(tile.Data))
		tail[i] = tile.Data
	}
	return Seal(kind, directory, tail...)
}

// Slot is where one tile lies in its bundle's file.
type Slot struct {
	Offset, Length int
	checksum       uint32
}

// FindSlot looks in a bundle's directory for a tile that the index says is there.
func FindSlot(prefix Prefix, directory []byte, key Key) (Slot, error) {
	c := cursor{rest: directory}
	offset := PrefixBytes + prefix.BodyBytes
	for len(c.rest) >= slotBytes {
		listed, length, sum := Key(c.uint64()), c.uint32(), c.uint32()
		if int64(length) > int64(prefix.FileBytes()-offset) {
			break
		}
		if listed == key {
			return Slot{Offset: offset, Length: int(length), checksum: sum}, nil
		}
		offset += int(length)
	}
	return Slot{}, ErrMalformed
}

// IsSound reports whether a file's bytes are all there and pass every checksum.
func (f File) IsSound(data []byte) bool {
	body, err := f.Body(data)
	if err != nil {
		return false
	}
	prefix, _ := f.ReadPrefix(data) // Body has checked it.
	if len(data) < prefix.FileBytes() {
		return false
	}
	for ; prefix.TailBytes > 0 && len(body) >= slotBytes; body = body[slotBytes:] {
		slot, err := FindSlot(prefix, body, Key(binary.LittleEndian.Uint64(body)))
		if err != nil || slot.Verify(data[slot.Offset:][:slot.Length]) != nil {
			return false
		}
		// The slot's tile is passed over with it.
		prefix.BodyBytes, prefix.TailBytes = prefix.BodyBytes+slot.Length, prefix.TailBytes-slot.Length
	}
	return true
}

// Verify checks the bytes that were read from the slot.
func (s Slot) Verify(data []byte) error {
	if checksum(data) != s.checksum {
		return ErrChecksum
	}
	return nil
}
