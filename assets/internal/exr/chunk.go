package exr

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/klauspost/compress/zlib"

	"github.com/overland-engine/overland/assets/internal/float16"
)

var errCorrupt = errors.New("the compressed OpenEXR data is corrupt")

// chunk is a tile or a block of scan lines. column and row count from the data window's origin.
type chunk struct {
	*Image
	column, row, width, height int
}

// getPlaneSize returns the number of 16-bit words per row and the number of rows that a channel has.
func (c *chunk) getPlaneSize(ch *channel) (rowWordCount, rowCount int) {
	countRowsBefore := func(row int) int { return (row + ch.ySampling - 1) / ch.ySampling }
	return c.width / ch.xSampling * ch.getSampleBytes() / 2, countRowsBefore(c.row+c.height) - countRowsBefore(c.row)
}

// chunkDecoder holds the buffers that are reused from one chunk to the next.
type chunkDecoder struct {
	stored, shuffled, pixels []byte
	inflater                 io.ReadCloser
	piz                      pizDecoder
}

var decoderPool = sync.Pool{New: func() any { return new(chunkDecoder) }}

func resizeBuffer[T any](buffer []T, length int) []T { return slices.Grow(buffer[:0], length)[:length] }

// decode writes the selected channel to samples, whose rows are c.Width apart.
func (d *chunkDecoder) decode(c *chunk, samples []float32) error {
	var byteCount int
	for i := range c.channels {
		rowWordCount, rowCount := c.getPlaneSize(&c.channels[i])
		byteCount += 2 * rowWordCount * rowCount
	}
	if err := d.readStoredBytes(c, byteCount); err != nil {
		return err
	}
	pixels, sampleType := d.stored, c.channels[c.channelIndex].sampleType
	switch {
	case len(d.stored) == byteCount: // A writer stores a chunk uncompressed unless compression shrinks it.
	case c.compression == noCompression:
		return fmt.Errorf("the OpenEXR chunk has %d bytes, expected %d", len(d.stored), byteCount)
	case c.compression == pizCompression:
		plane, err := d.piz.decodePlane(c, d.stored, byteCount/2)
		rowBytes := len(plane) / c.height
		for row := 0; err == nil && row < c.height; row++ {
			convertSamples(samples[row*c.Width:][:c.width], plane[row*rowBytes:], sampleType)
		}
		return err
	default:
		if err := d.decompressBytes(c.compression, byteCount); err != nil {
			return err
		}
		pixels = d.pixels
	}
	for row := range c.height {
		for i := range c.channels {
			if i == c.channelIndex {
				convertSamples(samples[row*c.Width:][:c.width], pixels, sampleType)
			}
			if ch := &c.channels[i]; (c.row+row)%ch.ySampling == 0 {
				pixels = pixels[c.width/ch.xSampling*ch.getSampleBytes():]
			}
		}
	}
	return nil
}

// readStoredBytes reads the chunk into d.stored. The offset table lists the full-resolution level first,
// in row-major order, whatever the lineOrder attribute is.
func (d *chunkDecoder) readStoredBytes(c *chunk, maxByteCount int) error {
	readAt := func(data []byte, offset int64) error {
		if offset < 0 || offset > c.fileSize-int64(len(data)) {
			return errTruncated
		}
		_, err := io.ReadFull(io.NewSectionReader(c.source, offset, int64(len(data))), data)
		return err
	}
	x, y := c.column/c.chunkWidth, c.row/c.BandHeight
	chunksPerBand := (c.Width + c.chunkWidth - 1) / c.chunkWidth
	var fields [20]byte
	if err := readAt(fields[:8], c.byteCount+8*(int64(y)*int64(chunksPerBand)+int64(x))); err != nil {
		return err
	}
	offset := int64(binary.LittleEndian.Uint64(fields[:]))
	if offset == 0 { // A writer fills in the table when it closes the file.
		return errTruncated
	}
	coordinates := []int{int(c.dataWindow[1]) + c.row}
	if c.isTiled {
		coordinates = []int{x, y, 0, 0}
	}
	prefix := fields[:4*len(coordinates)+4]
	if err := readAt(prefix, offset); err != nil {
		return err
	}
	for i, expected := range coordinates {
		if actual := readInt32(prefix[4*i:]); actual != expected {
			return fmt.Errorf("the OpenEXR chunk has coordinate %d, expected %d", actual, expected)
		}
	}
	size := readInt32(prefix[len(prefix)-4:])
	if size < maxByteCount/maxCompressionRatio || size > maxByteCount {
		return fmt.Errorf("the OpenEXR chunk has a size of %d bytes, for %d bytes of pixels", size, maxByteCount)
	}
	if int64(size) > c.fileSize-offset {
		return errTruncated
	}
	d.stored = resizeBuffer(d.stored, size)
	return readAt(d.stored, offset+int64(len(prefix)))
}

// decompressBytes decodes RLE, ZIPS or ZIP data from d.stored to d.pixels. All three compress the
// differences between consecutive bytes, after moving the even bytes in front of the odd ones.
func (d *chunkDecoder) decompressBytes(compression, byteCount int) error {
	d.shuffled, d.pixels = resizeBuffer(d.shuffled, byteCount), resizeBuffer(d.pixels, byteCount)
	decompress := d.inflate
	if compression == rleCompression {
		decompress = expandRuns
	}
	if !decompress(d.shuffled, d.stored) {
		return errCorrupt
	}
	value, pixels := byte(128), d.pixels
	for parity := range 2 {
		for i, difference := range d.shuffled[parity*byteCount/2:][:byteCount/2] {
			value += difference - 128
			pixels[2*i+parity] = value
		}
	}
	return nil
}

// inflate reports whether input is a zlib stream of len(output) bytes with a valid checksum.
func (d *chunkDecoder) inflate(output, input []byte) bool {
	var err error
	if resetter, isReusable := d.inflater.(zlib.Resetter); isReusable {
		err = resetter.Reset(bytes.NewReader(input), nil)
	} else {
		d.inflater, err = zlib.NewReader(bytes.NewReader(input))
	}
	if err != nil {
		d.inflater = nil
		return false
	}
	if _, err := io.ReadFull(d.inflater, output); err != nil {
		return false
	}
	_, err = io.ReadFull(d.inflater, make([]byte, 1))
	return errors.Is(err, io.EOF)
}

// expandRuns reports whether input is run-length data of len(output) bytes.
func expandRuns(output, input []byte) bool {
	for len(input) >= 2 {
		count := int(int8(input[0]))
		switch {
		case count < 0 && -count < len(input) && -count <= len(output):
			copy(output, input[1:1-count])
			output, input = output[-count:], input[1-count:]
		case count >= 0 && count < len(output):
			for i := range count + 1 {
				output[i] = input[1]
			}
			output, input = output[count+1:], input[2:]
		default:
			return false
		}
	}
	return len(input) == 0 && len(output) == 0
}

func convertSamples(samples []float32, data []byte, sampleType uint32) {
	switch sampleType {
	case halfSamples:
		for i := range samples {
			samples[i] = float16.Decode(binary.LittleEndian.Uint16(data[2*i:]))
		}
	case floatSamples:
		for i := range samples {
			samples[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
	default:
		for i := range samples {
			samples[i] = float32(binary.LittleEndian.Uint32(data[4*i:]))
		}
	}
}
