package mpq

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/overland-engine/overland/assets/wow/internal/chunked"
)

const (
	// MaxEntries is the most entries in each of an archive's tables.
	MaxEntries = 1 << 22
	// MaxFileBytes is the size of the largest member that is opened.
	MaxFileBytes = 64 << 20

	// An archive may follow other data, such as an installer, up to this far into its file.
	farthestHeader = 16 << 20
	headerAlign    = 512
	maxSectorShift = 17
	entryWords     = 4
	emptySlot      = 0xFFFFFFFF
)

// ErrDeleted is the answer for a name that an archive marks as deleted, which hides the copies in
// weaker archives. It wraps [fs.ErrNotExist].
var ErrDeleted = fmt.Errorf("a patch deletes the file: %w", fs.ErrNotExist)

// Archive is an open archive. It is safe for concurrent use.
type Archive struct {
	// data starts at the header, from which all offsets count.
	data       *io.SectionReader
	sectorSize int64
	// slots and blocks have entryWords words for each entry.
	slots, blocks []uint32
	// highOffsets, if there are any, hold bits 32 to 47 of each block's offset.
	highOffsets []uint16
}

type header struct {
	_                        [3]uint32
	Version, SectorShift     uint16
	SlotsOffset, BlockOffset uint32
	Slots, Blocks            uint32
}

// extension follows the header in version 2.
type extension struct {
	HighOffsets          int64
	SlotsHigh, BlockHigh uint16
}

// Open reads an archive's tables. The file must stay open while the archive is used.
func Open(file *io.SectionReader) (*Archive, error) {
	data, err := findHeader(file)
	if err != nil {
		return nil, err
	}
	var h header
	var high extension
	if err = chunked.Decode(data, 0, &h); err == nil && h.Version == 1 {
		err = chunked.Decode(data, int64(binary.Size(h)), &high)
	}
	switch {
	case err != nil:
		return nil, err
	case h.Version > 1:
		return nil, chunked.Later(fmt.Sprintf("MPQ version %d, where 1 and 2 are read", int(h.Version)+1))
	case h.SectorShift > maxSectorShift:
		return nil, chunked.Damaged("the file's sectors are 2^%d bytes", int(h.SectorShift)+9)
	}
	a := &Archive{data: data, sectorSize: 512 << h.SectorShift}
	if a.slots, err = a.table("(hash table)", int64(high.SlotsHigh)<<32|int64(h.SlotsOffset), h.Slots); err != nil {
		return nil, err
	}
	if a.blocks, err = a.table("(block table)", int64(high.BlockHigh)<<32|int64(h.BlockOffset), h.Blocks); err != nil {
		return nil, err
	}
	if high.HighOffsets != 0 {
		a.highOffsets = make([]uint16, h.Blocks)
		err = chunked.Decode(data, min(high.HighOffsets, data.Size()), a.highOffsets)
	}
	return a, err
}

func findHeader(file *io.SectionReader) (*io.SectionReader, error) {
	for offset := int64(0); offset+4 <= min(file.Size(), farthestHeader); offset += headerAlign {
		magic, err := chunked.Bytes(file, offset, 4)
		if err != nil {
			return nil, err
		}
		if string(magic) == "MPQ\x1a" {
			return io.NewSectionReader(file, offset, file.Size()-offset), nil
		}
	}
	return nil, errors.New("the file is not an MPQ archive; copy the file again, or move the file out of the directory")
}

func (a *Archive) table(name string, offset int64, entries uint32) ([]uint32, error) {
	if entries > MaxEntries {
		return nil, chunked.Damaged("the file's %s has %d entries, and the limit is %d", name[1:len(name)-1], entries, MaxEntries)
	}
	return words(a.data, offset, int64(entries)*entryWords, true, hash(name, hashKey))
}

func words(data *io.SectionReader, offset, count int64, encrypted bool, key uint32) ([]uint32, error) {
	stored, err := chunked.Bytes(data, offset, 4*count)
	if err != nil {
		return nil, err
	}
	if encrypted {
		decrypt(stored, key)
	}
	values := make([]uint32, count)
	_, err = binary.Decode(stored, binary.LittleEndian, values)
	return values, err
}

// block says where and how a member is stored.
type block struct {
	offset, storedSize, size int64
	flags                    uint32
}

// find prefers the neutral locale, and otherwise takes the first.
func (a *Archive) find(name string) (found block, ok bool) {
	slots := uint32(len(a.slots) / entryWords)
	start, checkA, checkB := hash(name, hashSlot), hash(name, hashCheckA), hash(name, hashCheckB)
	for step := range slots {
		slot := a.slots[(start%slots+step)%slots*entryWords:]
		index, neutral := slot[3], uint16(slot[2]) == 0
		if index == emptySlot {
			break
		}
		if slot[0] != checkA || slot[1] != checkB || index >= uint32(len(a.blocks)/entryWords) || ok && !neutral {
			continue
		}
		entry := a.blocks[index*entryWords:]
		if entry[3]&(flagExists|flagDeleted) == 0 {
			continue
		}
		found, ok = block{int64(entry[0]), int64(entry[1]), int64(entry[2]), entry[3]}, true
		if a.highOffsets != nil {
			found.offset |= int64(a.highOffsets[index]) << 32
		}
		if neutral {
			break
		}
	}
	return found, ok
}
