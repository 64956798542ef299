package heightmap

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
	"os"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/internal/fileerror"
)

// sampleFile is a raster that is stored as uncompressed samples in row-major order, with no header.
type sampleFile struct {
	// The samples start at offset in file. closer is nil if the raster does not own the file.
	file          *os.File
	offset        int64
	closer        io.Closer
	name          string
	width, height int
	facts         Facts
	// sampleBytes is 1 or 2 for integers, and 4 for floats.
	sampleBytes int
	isBigEndian bool
}

func (s *sampleFile) Name() string              { return s.name }
func (s *sampleFile) Size() (width, height int) { return s.width, s.height }
func (s *sampleFile) Facts() Facts              { return s.facts }

func (s *sampleFile) Close() error {
	if s.closer == nil {
		return nil
	}
	return s.closer.Close()
}

func (s *sampleFile) ReadRow(values []float32, column, row int) error {
	// A tile's row fits on the stack.
	data := append(make([]byte, 0, 4*assets.HeightSide), make([]byte, len(values)*s.sampleBytes)...)
	_, err := s.file.ReadAt(data, s.offset+(int64(row)*int64(s.width)+int64(column))*int64(s.sampleBytes))
	if errors.Is(err, io.EOF) {
		err = fmt.Errorf("the file was truncated before row %d during the bake; open the world again", row)
	}
	if err != nil {
		return fileerror.Name(s.name, err)
	}
	switch s.sampleBytes {
	case 1:
		for i := range values {
			values[i] = float32(data[i])
		}
	case 2:
		for i := range values {
			values[i] = s.decodeInteger(binary.LittleEndian.Uint16(data[2*i : 2*i+2]))
		}
	default:
		for i := range values {
			values[i] = decodeFloat(data[4*i:], s.isBigEndian)
		}
	}
	return nil
}

// decodeInteger converts a 16-bit sample. In a signed file the minimum marks a void.
func (s *sampleFile) decodeInteger(stored uint16) float32 {
	if s.isBigEndian {
		stored = bits.ReverseBytes16(stored)
	}
	switch {
	case s.facts.Low == 0:
		return float32(stored)
	case int16(stored) == math.MinInt16:
		return noGround()
	}
	return float32(int16(stored))
}

func decodeFloat(data []byte, isBigEndian bool) float32 {
	if isBigEndian {
		return math.Float32frombits(binary.BigEndian.Uint32(data))
	}
	return math.Float32frombits(binary.LittleEndian.Uint32(data))
}

func noGround() float32 { return float32(math.NaN()) }

func isNaN(value float32) bool { return math.IsNaN(float64(value)) }

// getSquareSize returns the edge length of a square of sampleCount samples, or 0 if there is none.
func getSquareSize(sampleCount int64) int64 {
	if size := int64(math.Round(math.Sqrt(float64(sampleCount)))); size*size == sampleCount {
		return size
	}
	return 0
}
