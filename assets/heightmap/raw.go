package heightmap

import (
	"fmt"
	"math"
	"slices"

	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/internal/fileerror"
)

// rawSampleSizes has the sizes in bytes that each extension allows, in ascending order.
var rawSampleSizes = map[string][]int{".raw": {1, 2, 4}, ".r8": {1}, ".r16": {2}, ".r32": {4}}

func openRAW(path string, keys *manifest.Terrain, statistics *rawStatistics) (Raster, error) {
	file, size, err := openWithSize(path)
	if err != nil {
		return nil, err
	}
	s := &sampleFile{file: file, closer: file, name: path, isBigEndian: keys.ByteOrder == "big"}
	if err := s.detectRAWLayout(size, keys.Width, statistics); err != nil {
		_ = file.Close()
		return nil, fileerror.Name(path, err)
	}
	if keys.ByteOrder == "" && s.sampleBytes > 1 {
		var note string
		s.isBigEndian, note = statistics.detectByteOrder(s.sampleBytes)
		s.facts.Notes = append(s.facts.Notes, note)
	}
	return s, nil
}

// detectRAWLayout sets the width, height and bit depth from fileSize and, where several fit, statistics.
func (s *sampleFile) detectRAWLayout(fileSize int64, widthKey *int, statistics *rawStatistics) error {
	getWidth := func(sampleBytes int) int64 {
		if widthKey != nil {
			return int64(*widthKey)
		}
		return getSquareSize(fileSize / int64(sampleBytes))
	}
	candidates := slices.DeleteFunc(slices.Clone(rawSampleSizes[getExtension(s.name)]), func(sampleBytes int) bool {
		sampleCount, width := fileSize/int64(sampleBytes), getWidth(sampleBytes)
		return fileSize%int64(sampleBytes) != 0 || width < 2 || sampleCount%width != 0 || sampleCount/width < 2
	})
	switch {
	case len(candidates) == 0 && widthKey == nil:
		return fmt.Errorf("the size of %d bytes is not a square of samples; set terrain.width, and export the file with no header", fileSize)
	case len(candidates) == 0:
		return fmt.Errorf("the size of %d bytes is not two or more whole rows of %d samples; check terrain.width, and export the file with no header", fileSize, *widthKey)
	}
	s.sampleBytes = statistics.detectSampleBytes(candidates)
	width := getWidth(s.sampleBytes)
	height := fileSize / int64(s.sampleBytes) / width
	if max(width, height) > MaxSide {
		return newSizeError(width, height)
	}
	s.width, s.height = int(width), int(height)
	s.facts = Facts{High: map[int]float64{1: math.MaxUint8, 2: math.MaxUint16, 4: 1}[s.sampleBytes], LacksNoData: true}
	if len(candidates) > 1 {
		s.facts.Notes = []string{fmt.Sprintf("the file size fits more than one bit depth, so assuming %d×%d samples of %d bits; the extension .r8, .r16 or .r32 sets the depth",
			s.width, s.height, 8*s.sampleBytes)}
	}
	return nil
}
