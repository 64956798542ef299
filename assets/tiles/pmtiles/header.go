package pmtiles

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/overland-engine/overland/assets/tiles"
)

// headBytes holds the header and the root directory of any archive.
const headBytes = 16384

// section is a run of bytes in the archive.
type section struct{ Offset, Length uint64 }

// part returns a run within the section, given by its offset from the section's start.
func (s section) part(offset, length uint64) (section, error) {
	if offset > s.Length || length > s.Length-offset {
		return section{}, errDamaged
	}
	return section{s.Offset + offset, length}, nil
}

// header is the first 127 bytes, as they are laid out.
type header struct {
	Magic                         [7]byte
	Version                       uint8
	Root, Metadata, Leaves, Tiles section
	_                             [3]uint64 // counts of tiles, which may be left out
	_                             uint8     // whether they are clustered
	Compression, TileCompression  compression
	TileType, MinZoom, MaxZoom    uint8
	West, South, East, North      int32
	_                             [9]byte // a place to centre a map
}

const typeMVT, typeAVIF, typeMLT = 1, 5, 6

var errDamaged = errors.New("the archive is damaged; fetch or make the archive again")

func readHeader(head []byte) (h header, err error) {
	_, err = binary.Decode(head, binary.LittleEndian, &h)
	switch {
	case bytes.HasPrefix(head, []byte("PM\x01\x00")), bytes.HasPrefix(head, []byte("PM\x02\x00")):
		return h, fmt.Errorf("the file is PMTiles version %d; convert the file to version 3 with pmtiles convert", head[2])
	case !bytes.HasPrefix(head, []byte("PMTiles")):
		return h, errors.New("the file is not a PMTiles archive")
	case err != nil:
		return h, errCutShort
	case h.Version != 3:
		return h, fmt.Errorf("the file is PMTiles version %d, and only version 3 is read", h.Version)
	case h.TileType == typeMVT || h.TileType == typeMLT:
		return h, tiles.ErrVector
	case h.TileType == typeAVIF:
		return h, errors.New("the tiles are AVIF, which is not read; convert them to PNG, JPEG or WebP")
	}
	for _, s := range [...]section{h.Root, h.Metadata, h.Leaves, h.Tiles} {
		if max(s.Offset, s.Length) >= 1<<60 {
			return h, errDamaged
		}
	}
	if err := h.Compression.check(); err != nil {
		return h, err
	}
	return h, h.TileCompression.check()
}

func (h *header) bounds() tiles.Bounds {
	const perDegree = 1e7
	return tiles.Bounds{
		West: float64(h.West) / perDegree, South: float64(h.South) / perDegree,
		East: float64(h.East) / perDegree, North: float64(h.North) / perDegree,
	}
}
