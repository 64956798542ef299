package wowtest

import (
	"fmt"
	"image"
)

// TileSize is the side of a tile.
const TileSize = 1600.0 / 3

// BigAlpha is the flag of a WDT whose tiles have 8-bit alpha maps.
const BigAlpha = 0x4

// MapFile returns the name of a map's WDT or WDL.
func MapFile(name, extension string) string {
	return fmt.Sprintf(`World\Maps\%s\%[1]s%s`, name, extension)
}

// TileFile returns the name of an ADT.
func TileFile(name string, at image.Point) string {
	return MapFile(name, fmt.Sprintf("_%d_%d.adt", at.X, at.Y))
}

// WDT returns a table that lists tiles.
func WDT(flags int, tiles ...image.Point) []byte {
	entries := zeros(8 * 64 * 64)
	for _, at := range tiles {
		entries[8*(at.Y*64+at.X)] = 1
	}
	return Bytes(Tagged("MVER", 18), Tagged("MPHD", flags, zeros(28)), Tagged("MAIN", entries), Tagged("MWMO"))
}

// GlobalWDT returns the table of a map that is one WMO.
func GlobalWDT(p Placement) []byte {
	table := WDT(1)
	return Bytes(table[:len(table)-8], Tagged("MWMO", p.Path, "\x00"), Tagged("MODF", p.record(0)))
}

// WDL returns distant terrain. Height takes a place in cells from the corner of the map.
func WDL(height func(x, y float64) float32, tiles ...image.Point) []byte {
	const start = 12 + 8 + 4*64*64
	var body []byte
	offsets := make([]uint32, 64*64)
	for _, at := range tiles {
		var heights []int16
		for i := range 17 * 17 {
			heights = append(heights, int16(height(float64(128*at.X+i%17*8), float64(128*at.Y+i/17*8))))
		}
		for i := range 16 * 16 {
			heights = append(heights, int16(height(float64(128*at.X+i%16*8+4), float64(128*at.Y+i/16*8+4))))
		}
		offsets[at.Y*64+at.X] = uint32(start + len(body))
		body = append(body, Bytes(Tagged("MARE", heights), Tagged("MAHO", zeros(32)))...)
	}
	return Bytes(Tagged("MVER", 18), Tagged("MAOF", offsets), body)
}

// Placement is a record of MODF.
type Placement struct {
	Path                       string
	ID                         int
	Position, Angles, Min, Max [3]float32
}

func (p Placement) record(name int) []byte {
	return Bytes(name, p.ID, p.Position, p.Angles, p.Min, p.Max, zeros(8))
}
