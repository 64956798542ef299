package heightmap

import (
	"fmt"
	"image"
	"math/bits"
	"slices"
)

// tileLayout assigns a column and a row to each file of a tiled export. Rows are in the order of the
// rows within the files, before any flip.
type tileLayout struct {
	indices       []image.Point
	isRowReversed bool
	// seams has the statistics between neighbors along x, along y, and along both.
	seams [3]seamStatistics
	// horizontalPairs has the positions in indices of each tile and its neighbor in the next column.
	horizontalPairs [][2]int
}

func newTileLayout(nameIndices []image.Point, edges []tileEdges, isTransposed, isRowReversed bool) *tileLayout {
	l := &tileLayout{isRowReversed: isRowReversed}
	tilesByIndex := map[image.Point]int{}
	for tile, index := range nameIndices {
		if isTransposed {
			index = image.Pt(index.Y, index.X)
		}
		if isRowReversed {
			index.Y = -index.Y
		}
		l.indices = append(l.indices, index)
		tilesByIndex[index] = tile
	}
	for tile, index := range l.indices {
		for axis, direction := range [...]image.Point{{X: 1}, {Y: 1}} {
			neighbor, hasNeighbor := tilesByIndex[index.Add(direction)]
			if !hasNeighbor {
				continue
			}
			l.seams[axis].addSeam(edges[tile][axis].last, edges[neighbor][axis].first)
			l.seams[2].addSeam(edges[tile][axis].last, edges[neighbor][axis].first)
			if axis == 0 {
				l.horizontalPairs = append(l.horizontalPairs, [2]int{tile, neighbor})
			}
		}
	}
	return l
}

// joinByIndices places the files of a tiled export by the column and row in their names. The seams
// between the tiles decide whatever the names and keys leave open.
func (h *heightmap) joinByIndices() (Raster, error) {
	layout, err := h.detectTileLayout()
	if err != nil {
		return nil, err
	}
	facts := h.parts[0].Facts()
	for _, part := range h.parts {
		if own := part.Facts(); own.Low != facts.Low || own.High != facts.High || (own.Scale == 0) != (facts.Scale == 0) {
			return nil, fmt.Errorf("%s: the samples range from %.0f to %.0f, but those of %s from %.0f to %.0f; export all tiles with one bit depth and unit", part.Name(), own.Low, own.High, h.parts[0].Name(), facts.Low, facts.High)
		}
	}
	columns, rows := make([]int, len(h.parts)), make([]int, len(h.parts))
	for i, index := range layout.indices {
		columns[i], rows[i] = index.X, index.Y
	}
	xAxis, err := h.measureTileAxis(columns, "width", func(size image.Point) int { return size.X })
	if err != nil {
		return nil, err
	}
	yAxis, err := h.measureTileAxis(rows, "height", func(size image.Point) int { return size.Y })
	if err != nil {
		return nil, err
	}
	overlap, err := h.detectTileOverlap(layout, image.Pt(xAxis.tileSize, yAxis.tileSize))
	if err != nil {
		return nil, err
	}
	width, height := xAxis.getLength(overlap), yAxis.getLength(overlap)
	if max(width, height) > MaxSide {
		return nil, fmt.Errorf("%s: %w; check that {x} and {y} count tiles, not samples", Name(h.files.Paths), newSizeError(width, height))
	}
	origins := make([]image.Point, len(h.parts))
	for i, index := range layout.indices {
		origins[i] = image.Pt(int(xAxis.getOrigin(index.X, overlap)), int(yAxis.getOrigin(index.Y, overlap)))
	}
	facts.Notes = append(slices.Clone(facts.Notes), h.describeTileLayout(layout, xAxis.getTileCount(), yAxis.getTileCount(), overlap)...)
	return newMosaic(Name(h.files.Paths), facts, h.parts, origins), nil
}

func (h *heightmap) detectTileLayout() (_ *tileLayout, err error) {
	indices, hasLabels := h.files.indices, true
	if indices == nil {
		if indices, hasLabels, err = parseTileIndices(h.files.Paths); err != nil {
			return nil, err
		}
	}
	var inset int
	if h.keys.TileOverlap != nil {
		inset = max(*h.keys.TileOverlap-1, 0)
	}
	edges := make([]tileEdges, len(h.parts))
	for i, part := range h.parts {
		if edges[i], err = readTileEdges(part, inset); err != nil {
			return nil, err
		}
	}
	layout, rowOrderErr := h.detectRowOrder(indices, edges, false)
	if hasLabels {
		return layout, rowOrderErr
	}
	switch transposed, transposedErr := h.detectRowOrder(indices, edges, true); {
	case layout.seams[2].isClearlyBetter(transposed.seams[2]):
		return layout, rowOrderErr
	case transposed.seams[2].isClearlyBetter(layout.seams[2]):
		return transposed, transposedErr
	}
	return nil, fmt.Errorf("%s: the files have no coordinates, and neither their names nor their edges show which number is the column and which is the row; %s", Name(h.files.Paths), patternAdvice)
}

// detectRowOrder numbers the rows of tiles in the direction of the rows within a file, unless the scheme
// key or the seams show otherwise. If the seams cast doubt on that, it returns that layout and an error.
func (h *heightmap) detectRowOrder(indices []image.Point, edges []tileEdges, isTransposed bool) (*tileLayout, error) {
	if h.keys.Scheme != "" {
		return newTileLayout(indices, edges, isTransposed, (h.keys.Scheme == "tms") != h.keys.Flip), nil
	}
	forward, reversed := newTileLayout(indices, edges, isTransposed, false), newTileLayout(indices, edges, isTransposed, true)
	const doubtfulRatio = 0.8
	switch seams := reversed.seams[1]; {
	case seams.isClearlyBetter(forward.seams[1]):
		return reversed, nil
	case seams.isContinuous() && seams.gap < doubtfulRatio*forward.seams[1].gap:
		return forward, fmt.Errorf(`%s: the seams do not show whether the rows of tiles are numbered from the north or the south; set terrain.scheme to "xyz" for north or "tms" for south`, Name(h.files.Paths))
	}
	return forward, nil
}

// detectTileOverlap returns the number of columns and rows that adjacent tiles share.
func (h *heightmap) detectTileOverlap(layout *tileLayout, tileSize image.Point) (int, error) {
	// Below minSlopeCount positions, the edges of quantized tiles that abut can be equal by chance.
	const minSlopeCount = 16
	name, seams := Name(h.files.Paths), layout.seams[2]
	isPowerOfTwo := func(size int) bool { return bits.OnesCount(uint(size)) == 1 }
	switch key := h.keys.TileOverlap; {
	case key != nil && *key >= min(tileSize.X, tileSize.Y):
		return 0, fmt.Errorf("%s: terrain.tile_overlap is %d, but a tile is only %d×%d samples", name, *key, tileSize.X, tileSize.Y)
	case key != nil:
		return *key, nil
	case seams.gap > seams.span/2:
		pairs := make([][2]Raster, len(layout.horizontalPairs))
		for i, pair := range layout.horizontalPairs {
			pairs[i] = [2]Raster{h.parts[pair[0]], h.parts[pair[1]]}
		}
		count, err := findRepeatedColumns(pairs)
		if count > 0 && layout.seams[0].gap > 0 {
			err = fmt.Errorf("%s: each tile starts with the last %d columns of the previous tile; set terrain.tile_overlap = %d if the tiles overlap, or 0 if the terrain repeats", name, count, count)
		}
		return 0, err
	case seams.gap > seams.span/6:
		return 0, nil
	case seams.gap < seams.span/12 && seams.slopeCount >= minSlopeCount:
		return 1, nil
	// Engines use odd sizes such as 1025 or 1009 for tiles with shared edges.
	case tileSize.X%2 == 1 && tileSize.Y%2 == 1:
		return 1, nil
	case isPowerOfTwo(tileSize.X) && isPowerOfTwo(tileSize.Y):
		return 0, nil
	}
	return 0, fmt.Errorf("%s: neither the samples at the seams nor the tile size of %d×%d show whether adjacent tiles share their edge; set terrain.tile_overlap to 1 if they do, or to 0", name, tileSize.X, tileSize.Y)
}

func (h *heightmap) describeTileLayout(layout *tileLayout, columnCount, rowCount, overlap int) (notes []string) {
	if h.keys.TileOverlap == nil || h.keys.Scheme == "" {
		edges, rows := "that do not share their edges", `north (scheme = "xyz")`
		if overlap > 0 {
			edges = "that share their edges"
		}
		if layout.isRowReversed != h.keys.Flip {
			rows = `south (scheme = "tms")`
		}
		notes = append(notes, fmt.Sprintf("joining %d×%d tiles %s (tile_overlap = %d), with rows numbered from the %s", columnCount, rowCount, edges, overlap, rows))
	}
	if tileCount := int64(columnCount) * int64(rowCount); tileCount > int64(len(h.parts)) {
		notes = append(notes, fmt.Sprintf("%d of %d tiles have no file, and so no ground", tileCount-int64(len(h.parts)), tileCount))
	}
	if !layout.seams[0].isContinuous() || !layout.seams[1].isContinuous() {
		notes = append(notes, "the heights jump at the seams between tiles; check {x} and {y} in terrain.source, terrain.scheme and terrain.tile_overlap, and export all tiles with one height range")
	}
	return notes
}

// tileAxis describes the columns or the rows of a tiled export. The first and last may be smaller.
type tileAxis struct {
	firstIndex, lastIndex         int
	tileSize, firstSize, lastSize int
}

// measureTileAxis takes each file's index along the axis. dimension names what getLength returns.
func (h *heightmap) measureTileAxis(indices []int, dimension string, getLength func(size image.Point) int) (tileAxis, error) {
	a := tileAxis{firstIndex: slices.Min(indices), lastIndex: slices.Max(indices)}
	largest := slices.MaxFunc(h.parts, func(p, q Raster) int { return getLength(getSize(p)) - getLength(getSize(q)) })
	first, last := h.parts[slices.Index(indices, a.firstIndex)], h.parts[slices.Index(indices, a.lastIndex)]
	for i, part := range h.parts {
		reference := largest
		switch indices[i] {
		case a.firstIndex:
			reference = first
		case a.lastIndex:
			reference = last
		}
		if actual, expected := getLength(getSize(part)), getLength(getSize(reference)); actual != expected {
			return a, fmt.Errorf("%s: the %s is %d samples, but that of %s is %d; export all tiles of terrain.source at one resolution", part.Name(), dimension, actual, reference.Name(), expected)
		}
	}
	a.tileSize = getLength(getSize(largest))
	a.firstSize = getLength(getSize(first))
	a.lastSize = getLength(getSize(last))
	return a, nil
}

func (a tileAxis) getTileCount() int { return a.lastIndex - a.firstIndex + 1 }

func (a tileAxis) getOrigin(index, overlap int) int64 {
	if index == a.firstIndex {
		return 0
	}
	return int64(a.firstSize-overlap) + (int64(index)-int64(a.firstIndex)-1)*int64(a.tileSize-overlap)
}

func (a tileAxis) getLength(overlap int) int64 {
	return a.getOrigin(a.lastIndex, overlap) + int64(a.lastSize)
}
