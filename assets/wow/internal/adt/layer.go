package adt

import (
	"encoding/binary"

	"github.com/overland-engine/overland/assets/wow/internal/chunked"
)

// AlphaSide is the number of texels along a chunk's alpha map.
const AlphaSide = 64

// AlphaMap says how much a layer shows, row by row.
type AlphaMap [AlphaSide * AlphaSide]uint8

// The flags of a layer.
const (
	layerHasAlpha  = 0x100
	layerRunLength = 0x200
)

type alphaEncoding uint8

const (
	noAlpha alphaEncoding = iota
	nibbles
	// nibblesShort lacks its last row and column.
	nibblesShort
	plainBytes
	runs
)

// Layer is one texture of a chunk. Its alpha map stays encoded, since few are ever looked at closely.
type Layer struct {
	// Texture is an index into the tile's Textures.
	Texture  int
	encoding alphaEncoding
	stored   []byte
}

func (s *storedChunk) readLayers(bigAlpha bool, textures int) ([]Layer, error) {
	const recordBytes = 16
	if s.LayerCount == 0 {
		return nil, nil
	}
	if s.LayerCount > MaxLayers {
		return nil, chunked.Damaged("a chunk has %d layers, and the limit is %d", s.LayerCount, MaxLayers)
	}
	records, err := s.part("MCLY", s.Layers, recordBytes*int64(s.LayerCount))
	if err != nil {
		return nil, err
	}
	layers := make([]Layer, s.LayerCount)
	for i := range layers {
		record := records[recordBytes*i:]
		texture, flags, offset := binary.LittleEndian.Uint32(record), binary.LittleEndian.Uint32(record[4:]), binary.LittleEndian.Uint32(record[8:])
		if int64(texture) >= int64(textures) {
			return nil, chunked.Damaged("a chunk uses texture %d of %d", texture, textures)
		}
		if layers[i].Texture = int(texture); i == 0 || flags&layerHasAlpha == 0 {
			continue
		}
		alphas, err := s.part("MCAL", s.Alphas, int64(s.AlphaSize)-chunked.Framing)
		if err != nil {
			return nil, err
		}
		layers[i].encoding, layers[i].stored = s.encoding(bigAlpha, flags), alphas[min(int64(offset), int64(len(alphas))):]
		if !layers[i].complete() {
			return nil, chunked.Damaged("an alpha map is cut short, which happens when the WDT's flags do not suit the tile")
		}
	}
	return layers, nil
}

func (s *storedChunk) encoding(bigAlpha bool, layerFlags uint32) alphaEncoding {
	switch {
	case bigAlpha && layerFlags&layerRunLength != 0:
		return runs
	case bigAlpha:
		return plainBytes
	case s.Flags&chunkEdgesComplete != 0:
		return nibbles
	}
	return nibblesShort
}

func (l *Layer) complete() bool {
	var scratch AlphaMap
	switch l.encoding {
	case runs:
		return expandRuns(scratch[:], l.stored)
	case plainBytes:
		return len(l.stored) >= len(scratch)
	}
	return len(l.stored) >= len(scratch)/2
}

// Alpha decodes the layer's alpha map. That of the first layer is all zero.
func (l *Layer) Alpha(alpha *AlphaMap) {
	switch l.encoding {
	case noAlpha:
		clear(alpha[:])
	case plainBytes:
		copy(alpha[:], l.stored)
	case runs:
		expandRuns(alpha[:], l.stored)
	case nibbles, nibblesShort:
		for i := 0; i < len(alpha); i += 8 {
			// Each of eight nibbles moves to a byte of its own.
			v := uint64(binary.LittleEndian.Uint32(l.stored[i/2:]))
			v = (v | v<<16) & 0x0000FFFF0000FFFF
			v = (v | v<<8) & 0x00FF00FF00FF00FF
			v = (v | v<<4) & 0x0F0F0F0F0F0F0F0F
			binary.LittleEndian.PutUint64(alpha[i:], v*17)
		}
	}
	if l.encoding == nibblesShort {
		for last := AlphaSide - 1; last < len(alpha); last += AlphaSide {
			alpha[last] = alpha[last-1]
		}
		copy(alpha[len(alpha)-AlphaSide:], alpha[len(alpha)-2*AlphaSide:])
	}
}

// expandRuns reports whether there was enough to fill alpha. A run that overshoots is cut short.
func expandRuns(alpha, stored []byte) bool {
	const repeats = 0x80
	for len(alpha) > 0 && len(stored) >= 2 {
		count, used := min(int(stored[0]&^repeats), len(alpha)), 1
		if stored[0]&repeats != 0 {
			for i := range alpha[:count] {
				alpha[i] = stored[1]
			}
		} else {
			count = copy(alpha[:count], stored[1:])
			used = count
		}
		alpha, stored = alpha[count:], stored[1+used:]
	}
	return len(alpha) == 0
}
