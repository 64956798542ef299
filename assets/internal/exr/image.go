package exr

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	// MaxSide is the limit on the data window's width and height.
	MaxSide = 1 << 20
	// MaxBandBytes is the limit on the decompressed size of one row of chunks, with all channels.
	MaxBandBytes = 512 << 20
	// maxCompressionRatio exceeds that of every supported method. Deflate's is the highest, at 1,032.
	maxCompressionRatio = 1100
)

// Image is the data window of one channel. Its methods are safe for concurrent use.
type Image struct {
	Width, Height int
	// BandHeight is the row count of each band except the last, which may have fewer rows.
	BandHeight int
	// ChannelName is the channel that is decoded, and ChannelCount the number in the file.
	ChannelName  string
	ChannelCount int
	// IsInteger is true for unsigned 32-bit samples, and false for half and float.
	IsInteger bool

	*header
	source       io.ReaderAt
	fileSize     int64
	channelIndex int
	chunkWidth   int
}

// Open reads the header of a file of fileSize bytes. It selects the channel named Y, else R, else the
// only one other than alpha, else the only Y or R of any layer. The error may be an [UnsupportedError].
func Open(source io.ReaderAt, fileSize int64) (*Image, error) {
	h, err := readHeader(io.NewSectionReader(source, 0, fileSize))
	if err != nil {
		return nil, err
	}
	channelIndex, err := selectChannel(h.channels)
	if err != nil {
		return nil, err
	}
	width, height := h.dataWindow[2]-h.dataWindow[0]+1, h.dataWindow[3]-h.dataWindow[1]+1
	if max(width, height) > MaxSide {
		return nil, fmt.Errorf("the OpenEXR dataWindow is %d×%d pixels, and the limit is %d each way", width, height, MaxSide)
	}
	chunkWidth, bandHeight := width, [...]int64{1, 1, 1, 16, 32}[h.compression]
	if h.isTiled {
		chunkWidth, bandHeight = min(h.tileWidth, width), h.tileHeight
	}
	bandHeight = min(bandHeight, height)
	var pixelBytes int64
	for i, c := range h.channels {
		isSubsampled := c.xSampling != 1 || c.ySampling != 1
		if isSubsampled && (h.isTiled || i == channelIndex || width%int64(c.xSampling) != 0 || h.dataWindow[1]%int64(c.ySampling) != 0) {
			return nil, fmt.Errorf("the OpenEXR channel %q has an unsupported sampling of %d×%d", c.name, c.xSampling, c.ySampling)
		}
		pixelBytes += int64(c.getSampleBytes())
	}
	if bandBytes := width * bandHeight * pixelBytes; bandBytes > MaxBandBytes {
		return nil, fmt.Errorf("one row of OpenEXR chunks decompresses to %d bytes, and the limit is %d; export scan lines, smaller tiles or fewer channels", bandBytes, MaxBandBytes)
	}
	if 2*width*height/maxCompressionRatio > fileSize {
		return nil, fmt.Errorf("%w: %d bytes cannot hold a dataWindow of %d×%d pixels", errTruncated, fileSize, width, height)
	}
	selected := h.channels[channelIndex]
	return &Image{
		Width: int(width), Height: int(height), BandHeight: int(bandHeight),
		ChannelName: selected.name, ChannelCount: len(h.channels), IsInteger: selected.sampleType == uintSamples,
		header: h, source: source, fileSize: fileSize, channelIndex: channelIndex, chunkWidth: int(chunkWidth),
	}, nil
}

func selectChannel(channels []channel) (int, error) {
	names := make([]string, len(channels))
	for i, c := range channels {
		names[i] = c.name
	}
	for _, matches := range []func(name string) bool{
		func(name string) bool { return len(names) == 1 || strings.EqualFold(name, "Y") },
		func(name string) bool { return strings.EqualFold(name, "R") },
		func(name string) bool { return name != "A" && !strings.HasSuffix(name, ".A") },
		func(name string) bool { return strings.HasSuffix(name, ".Y") || strings.HasSuffix(name, ".R") },
	} {
		if i := slices.IndexFunc(names, matches); i >= 0 && !slices.ContainsFunc(names[i+1:], matches) {
			return i, nil
		}
	}
	return 0, fmt.Errorf("the OpenEXR channels are %q; export the heights as channel Y, as channel R or as the only channel", names)
}

// GetBandCount returns the number of bands.
func (m *Image) GetBandCount() int { return (m.Height + m.BandHeight - 1) / m.BandHeight }

// DecodeBand returns the samples of the rows from bandIndex × BandHeight on, in row-major order.
func (m *Image) DecodeBand(bandIndex int) ([]float32, error) {
	firstRow := bandIndex * m.BandHeight
	rowCount := min(m.BandHeight, m.Height-firstRow)
	samples := make([]float32, m.Width*rowCount)
	decoder := decoderPool.Get().(*chunkDecoder)
	defer decoderPool.Put(decoder)
	for column := 0; column < m.Width; column += m.chunkWidth {
		c := chunk{Image: m, column: column, row: firstRow, width: min(m.chunkWidth, m.Width-column), height: rowCount}
		if err := decoder.decode(&c, samples[column:]); err != nil {
			return nil, fmt.Errorf("the chunk at column %d, row %d: %w", column, firstRow, err)
		}
	}
	return samples, nil
}
