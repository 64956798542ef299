package adt

import (
	"image"
	"io"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow/internal/chunked"
)

// ReadDistant reads a WDL file: for each tile that it has, the heights at the corners of its chunks.
func ReadDistant(file *io.SectionReader) (map[image.Point]assets.Grid, error) {
	chunks, err := walk(file, "a WDL")
	if err != nil {
		return nil, err
	}
	if chunks["MAOF"] == nil {
		return nil, chunked.Damaged("the file lacks MAOF")
	}
	offsets := make([]uint32, MapTiles*MapTiles)
	if err := chunked.Decode(chunks["MAOF"], 0, offsets); err != nil {
		return nil, err
	}
	const side = TileChunks + 1
	tiles, corners := map[image.Point]assets.Grid{}, make([]int16, side*side)
	for i, offset := range offsets {
		if offset == 0 {
			continue
		}
		payload, err := chunked.At(file, int64(offset), "MARE")
		if err == nil {
			err = chunked.Decode(payload, 0, corners)
		}
		if err != nil {
			return nil, err
		}
		grid := assets.Grid{Samples: make([]float32, len(corners)), Stride: side, Cells: TileChunks}
		for j, height := range corners {
			grid.Samples[j] = float32(height)
		}
		tiles[image.Pt(i%MapTiles, i/MapTiles)] = grid
	}
	return tiles, nil
}
