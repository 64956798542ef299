package adt

import (
	"image"
	"io"

	"github.com/overland-engine/overland/assets/wow/internal/chunked"
)

// The divisions of a map, each counted along one side.
const (
	MapTiles   = 64
	TileChunks = 16
	ChunkCells = 8
	TileCells  = TileChunks * ChunkCells
)

// TileSize is the side of a tile, in yards.
const TileSize = 1600.0 / 3

const version = 18

// The flags of a map.
const (
	mapIsWMO    = 0x1
	mapBigAlpha = 0x4 | 0x80
)

// Map is what a WDT file says.
type Map struct {
	// Tiles lists the tiles that should exist, row by row.
	Tiles []image.Point
	// BigAlpha says that the tiles' alpha maps have 8 bits a texel, and not 4.
	BigAlpha bool
	// Global is the WMO of a map that is nothing else, or nil.
	Global *Placement
}

// ReadMap reads a WDT file.
func ReadMap(file *io.SectionReader) (*Map, error) {
	chunks, err := walk(file, "a WDT")
	switch {
	case err != nil:
		return nil, err
	case chunks["MAID"] != nil:
		return nil, chunked.Later("the file names tiles by number, in MAID")
	case chunks["MPHD"] == nil || chunks["MAIN"] == nil:
		return nil, chunked.Damaged("the file lacks MPHD or MAIN")
	}
	var flags uint32
	if err := chunked.Decode(chunks["MPHD"], 0, &flags); err != nil {
		return nil, err
	}
	m := &Map{BigAlpha: flags&mapBigAlpha != 0}
	if flags&mapIsWMO != 0 {
		m.Global, err = readGlobal(chunks)
		return m, err
	}
	entries := make([]uint64, MapTiles*MapTiles)
	if err := chunked.Decode(chunks["MAIN"], 0, entries); err != nil {
		return nil, err
	}
	for i, entry := range entries {
		if entry&1 != 0 {
			m.Tiles = append(m.Tiles, image.Pt(i%MapTiles, i/MapTiles))
		}
	}
	return m, nil
}

func walk(file *io.SectionReader, kind string) (chunked.Index, error) {
	if err := chunked.CheckVersion(file, kind, version); err != nil {
		return nil, err
	}
	return chunked.Walk(file, 0)
}

func readGlobal(chunks chunked.Index) (*Placement, error) {
	placements, err := readPlacements(chunks["MODF"], chunks["MWMO"], func(uint32) (uint32, bool) { return 0, true })
	if err != nil {
		return nil, err
	}
	if len(placements) == 0 {
		return nil, chunked.Damaged("the file is flagged as one WMO, but places none")
	}
	// Unlike a tile's placements, it is measured from the middle of the map.
	const half = MapTiles / 2 * TileSize
	p, middle := &placements[0], [3]float64{half, 0, half}
	p.Position, p.Bounds.Min, p.Bounds.Max = p.Position.Add(middle), p.Bounds.Min.Add(middle), p.Bounds.Max.Add(middle)
	return p, nil
}
