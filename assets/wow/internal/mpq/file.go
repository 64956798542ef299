package mpq

import (
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/overland-engine/overland/assets/wow/internal/chunked"
)

// The flags of a block.
const (
	flagImploded   = 0x100
	flagCompressed = 0x200
	flagEncrypted  = 0x10000
	flagKeyVaries  = 0x20000
	flagDifference = 0x100000
	flagOnePiece   = 0x1000000
	flagDeleted    = 0x2000000
	flagExists     = 0x80000000
)

// File is a member of an archive. It is for one goroutine at a time, and needs no closing.
type File struct {
	block
	stored     *io.SectionReader
	key        uint32
	sectorSize int64
	// bounds has where each sector starts and where the last ends. It is nil if they follow from the size.
	bounds []uint32

	// plain holds the sector that was read last, which is number current.
	plain    []byte
	current  int64
	unpacker unpacker
}

// Open finds a member. If there is none, the error is [fs.ErrNotExist] or [ErrDeleted].
func (a *Archive) Open(name string) (*File, error) {
	b, ok := a.find(name)
	switch {
	case !ok:
		return nil, fs.ErrNotExist
	case b.flags&flagDeleted != 0:
		return nil, ErrDeleted
	case b.flags&flagDifference != 0:
		return nil, chunked.Later("the file is stored as a difference from another archive")
	case max(b.size, b.storedSize) > MaxFileBytes:
		return nil, fmt.Errorf("the file has %d bytes, and the limit is %d", max(b.size, b.storedSize), MaxFileBytes)
	case b.offset+b.storedSize > a.data.Size():
		return nil, chunked.Damaged("the file lies beyond the end of the archive")
	}
	f := &File{block: b, stored: io.NewSectionReader(a.data, b.offset, b.storedSize), sectorSize: a.sectorSize, current: -1}
	if f.key = hash(name[strings.LastIndexAny(name, `\/`)+1:], hashKey); b.flags&flagKeyVaries != 0 {
		f.key = (f.key + uint32(b.offset)) ^ uint32(b.size)
	}
	if b.flags&flagOnePiece != 0 {
		f.sectorSize, f.bounds = max(b.size, 1), []uint32{0, uint32(b.storedSize)}
	}
	return f, nil
}

// Size returns the member's length when unpacked.
func (f *File) Size() int64 { return f.size }

// Load brings the member into memory, still packed, so that reading it never waits for the disk.
func (f *File) Load() error {
	data, err := chunked.Bytes(f.stored, 0, f.storedSize)
	if err == nil {
		f.stored = chunked.Section(data)
	}
	return err
}

// ReadAt implements [io.ReaderAt].
func (f *File) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		at := offset + int64(n)
		if at < 0 || at >= f.size {
			return n, io.EOF
		}
		if sector := at / f.sectorSize; sector != f.current {
			f.current = -1
			if err := f.readSector(sector); err != nil {
				return n, err
			}
			f.current = sector
		}
		n += copy(p[n:], f.plain[at%f.sectorSize:])
	}
	return n, nil
}

func (f *File) readSector(sector int64) (err error) {
	packed, encrypted := f.flags&(flagImploded|flagCompressed) != 0, f.flags&flagEncrypted != 0
	if packed && f.bounds == nil {
		if f.bounds, err = words(f.stored, 0, (f.size-1)/f.sectorSize+2, encrypted, f.key-1); err != nil {
			return err
		}
	}
	start, size := sector*f.sectorSize, min(f.sectorSize, f.size-sector*f.sectorSize)
	storedSize := size
	if packed {
		start, storedSize = int64(f.bounds[sector]), int64(f.bounds[sector+1])-int64(f.bounds[sector])
	}
	if storedSize <= 0 {
		return chunked.Damaged("the file's sectors are out of order")
	}
	stored, err := chunked.Bytes(f.stored, start, storedSize)
	if err != nil {
		return err
	}
	if encrypted {
		decrypt(stored, f.key+uint32(sector))
	}
	if storedSize >= size {
		f.plain = stored[:size]
		return nil
	}
	if int64(cap(f.plain)) < size {
		f.plain = make([]byte, size)
	}
	f.plain = f.plain[:size]
	if f.flags&flagCompressed == 0 {
		return f.unpacker.unpack(f.plain, methodImplode, stored)
	}
	return f.unpacker.unpack(f.plain, stored[0], stored[1:])
}
