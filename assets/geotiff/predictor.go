package geotiff

import (
	"encoding/binary"
	"slices"
)

// addUp turns a row of differences from the pixel to the west back into samples.
func addUp(row []byte, bands, sampleBytes int) {
	order, pixel := binary.LittleEndian, bands*sampleBytes
	switch sampleBytes {
	case 1:
		for i := pixel; i < len(row); i++ {
			row[i] += row[i-pixel]
		}
	case 2:
		for i := pixel; i < len(row); i += 2 {
			order.PutUint16(row[i:], order.Uint16(row[i:])+order.Uint16(row[i-pixel:]))
		}
	case 4:
		for i := pixel; i < len(row); i += 4 {
			order.PutUint32(row[i:], order.Uint32(row[i:])+order.Uint32(row[i-pixel:]))
		}
	default:
		for i := pixel; i < len(row); i += 8 {
			order.PutUint64(row[i:], order.Uint64(row[i:])+order.Uint64(row[i-pixel:]))
		}
	}
}

// undoFloatPredictor restores rows that are stored as differences of bytes, with every sample's
// highest byte first, then every sample's next, whatever the file's byte order.
func undoFloatPredictor(data []byte, rowBytes, bands, sampleBytes int) {
	planes, samples := make([]byte, rowBytes), rowBytes/sampleBytes
	for row := range slices.Chunk(data, rowBytes) {
		copy(planes, row)
		addUp(planes, bands, 1)
		for plane := range sampleBytes {
			for i, value := range planes[plane*samples:][:samples] {
				row[(i+1)*sampleBytes-1-plane] = value
			}
		}
	}
}
