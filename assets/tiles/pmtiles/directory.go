package pmtiles

import (
	"encoding/binary"
	"math"
	"sort"
)

const (
	// maxDirectoryBytes allows a million entries, where writers make a few thousand.
	maxDirectoryBytes = 4 << 20
	// maxDepth is the most directories on the way to a tile.
	maxDepth = 4
)

// entry is a run of tiles with the same contents or, if its run is 0, a leaf directory.
type entry struct {
	id, offset  uint64
	run, length uint32
}

// directory is sorted by id.
type directory []entry

// readDirectory reads a count, and then each field of all the entries in turn, as varints.
func readDirectory(data []byte) (directory, error) {
	damaged := false
	next := func(most uint64) uint64 {
		value, size := binary.Uvarint(data)
		if size <= 0 || value > most {
			damaged = true
			return 0
		}
		data = data[size:]
		return value
	}
	const fields, mostID = 4, 1 << 63
	entries := make(directory, next(uint64(len(data)/fields)))
	var id uint64
	for i := range entries {
		step := next(mostID - id)
		id += step
		entries[i].id, damaged = id, damaged || step == 0 && i > 0
	}
	for i := range entries {
		entries[i].run = uint32(next(math.MaxUint32))
	}
	for i := range entries {
		entries[i].length = uint32(next(math.MaxUint32))
	}
	for i := range entries {
		switch offset := next(1 << 60); {
		case offset > 0:
			entries[i].offset = offset - 1
		case i > 0:
			entries[i].offset = entries[i-1].offset + uint64(entries[i-1].length)
		default:
			damaged = true
		}
	}
	if damaged {
		return nil, errDamaged
	}
	return entries, nil
}

// from returns the entries that may hold id or anything after it.
func (d directory) from(id uint64) directory {
	after := sort.Search(len(d), func(i int) bool { return d[i].id > id })
	return d[max(after-1, 0):]
}
