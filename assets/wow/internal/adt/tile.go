package adt

import (
	"image"
	"io"
	"iter"
	"unsafe"

	"github.com/overland-engine/overland/assets/wow/internal/chunked"
)

// MaxTextures is the most textures that one tile names.
const MaxTextures = 4 * TileChunks * TileChunks

// Tile is an ADT file, or some of its chunks.
type Tile struct {
	Textures   []string
	Placements []Placement
	// Chunks run row by row. Those that were not asked for are nil.
	Chunks [TileChunks * TileChunks]*Chunk
}

// tileHeader is MHDR. Its offsets count from its own start.
type tileHeader struct {
	_, Chunks, Textures, _, _, WMONames, WMOOffsets, _, Placements, _, Liquids uint32
}

const (
	tileHeaderTag   = 12
	tileHeaderStart = tileHeaderTag + chunked.Framing
)

// ReadTile reads an ADT file of a map, touching only the chunks that are wanted. Nil wants them all.
func ReadTile(file *io.SectionReader, m *Map, wanted func(chunk image.Point) bool) (*Tile, error) {
	parts, err := findParts(file)
	if err != nil {
		return nil, err
	}
	entries := make([]uint32, 4*TileChunks*TileChunks)
	if err := chunked.Decode(parts["MCIN"], 0, entries); err != nil {
		return nil, err
	}
	t := new(Tile)
	if t.Textures, err = readTextures(parts["MTEX"]); err != nil {
		return nil, err
	}
	if t.Placements, err = readTilePlacements(parts); err != nil {
		return nil, err
	}
	liquids, err := chunked.Records[byte](parts["MH2O"])
	if err != nil {
		return nil, err
	}
	for i := range t.Chunks {
		if wanted != nil && !wanted(chunkAt(i)) {
			continue
		}
		if t.Chunks[i], err = readChunk(file, int64(entries[4*i]), m.BigAlpha, len(t.Textures)); err != nil {
			return nil, err
		}
		if err := t.Chunks[i].readLiquids(chunked.Section(liquids), i); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func chunkAt(index int) image.Point { return image.Pt(index%TileChunks, index/TileChunks) }

func findParts(file *io.SectionReader) (chunked.Index, error) {
	if err := chunked.CheckVersion(file, "an ADT", version); err != nil {
		return nil, err
	}
	payload, err := chunked.At(file, tileHeaderTag, "MHDR")
	if err != nil {
		return nil, err
	}
	var h tileHeader
	if err := chunked.Decode(payload, 0, &h); err != nil {
		return nil, err
	}
	if h.Chunks == 0 {
		return nil, chunked.Later("the file has no MCIN, like the split tiles of 4.0 and after")
	}
	parts := chunked.Index{}
	for _, part := range [...]struct {
		tag    string
		offset uint32
	}{{"MCIN", h.Chunks}, {"MTEX", h.Textures}, {"MWMO", h.WMONames}, {"MWID", h.WMOOffsets}, {"MODF", h.Placements}, {"MH2O", h.Liquids}} {
		if part.offset == 0 {
			continue
		}
		if parts[part.tag], err = chunked.At(file, tileHeaderStart+int64(part.offset), part.tag); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

func readTextures(payload *io.SectionReader) (paths []string, err error) {
	names, err := chunked.Records[byte](payload)
	for offset := 0; err == nil && offset < len(names); {
		if len(paths) == MaxTextures {
			return nil, chunked.Damaged("the file names more than %d textures", MaxTextures)
		}
		var path string
		path, err = chunked.Path(names, uint32(offset))
		paths, offset = append(paths, path), offset+len(path)+1
	}
	return paths, err
}

func readTilePlacements(parts chunked.Index) ([]Placement, error) {
	offsets, err := chunked.Records[uint32](parts["MWID"])
	if err != nil {
		return nil, err
	}
	return readPlacements(parts["MODF"], parts["MWMO"], func(number uint32) (uint32, bool) {
		if int64(number) >= int64(len(offsets)) {
			return 0, false
		}
		return offsets[number], true
	})
}

// All yields the chunks that were read, row by row, each with its column and row.
func (t *Tile) All() iter.Seq2[image.Point, *Chunk] {
	return func(yield func(image.Point, *Chunk) bool) {
		for i, chunk := range &t.Chunks {
			if chunk != nil && !yield(chunkAt(i), chunk) {
				return
			}
		}
	}
}

// Bytes returns about the memory that the tile's chunks take.
func (t *Tile) Bytes() int64 {
	total := int(unsafe.Sizeof(*t))
	for _, chunk := range t.All() {
		total += int(unsafe.Sizeof(*chunk)) + chunk.storedBytes + len(chunk.Liquids)*int(unsafe.Sizeof(Liquid{}))
	}
	return int64(total)
}
