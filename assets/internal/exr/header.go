package exr

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	magicNumber = 20000630

	tiledFlag     = 0x200
	deepFlag      = 0x800
	multiPartFlag = 0x1000

	// maxAttributeBytes limits the attributes that are parsed. Others are skipped, whatever their size.
	maxAttributeBytes = 1 << 20
)

// Values of the compression attribute.
const (
	noCompression = iota
	rleCompression
	zipsCompression
	zipCompression
	pizCompression
)

var compressionNames = []string{"none", "RLE", "ZIPS", "ZIP", "PIZ", "PXR24", "B44", "B44A", "DWAA", "DWAB", "HTJ2K256", "HTJ2K32", "LJ2K", "ZSTD"}

// Values of a channel's pixel type.
const (
	uintSamples = iota
	halfSamples
	floatSamples
)

var errTruncated = errors.New("the OpenEXR file is truncated")

// UnsupportedError reports a valid file that uses a feature which this package does not decode.
type UnsupportedError struct {
	// Feature names the feature, such as "DWAA compression".
	Feature string
	// IsDeep is true if the file has several samples per pixel, which a conversion must flatten.
	IsDeep bool
}

func (e *UnsupportedError) Error() string { return "OpenEXR " + e.Feature + " is not supported" }

type channel struct {
	name                 string
	sampleType           uint32
	xSampling, ySampling int
}

func (c *channel) getSampleBytes() int {
	if c.sampleType == halfSamples {
		return 2
	}
	return 4
}

// header has the attributes that decoding depends on.
type header struct {
	channels    []channel
	compression int
	// dataWindow is the minimum x and y, then the maximum x and y, all inclusive.
	dataWindow            [4]int64
	isTiled               bool
	tileWidth, tileHeight int64
	// byteCount is the size of the header in the file, and so the position of the offset table.
	byteCount int64
}

func readHeader(source io.Reader) (*header, error) {
	reader := bufio.NewReader(source)
	var start struct{ Magic, Version uint32 }
	if err := binary.Read(reader, binary.LittleEndian, &start); err != nil || start.Magic != magicNumber {
		return nil, errors.New("the file does not start with the OpenEXR magic number")
	}
	switch {
	case start.Version&0xff != 2:
		return nil, fmt.Errorf("the OpenEXR version is %d, expected 2", start.Version&0xff)
	case start.Version&deepFlag != 0:
		return nil, &UnsupportedError{Feature: "deep data", IsDeep: true}
	case start.Version&multiPartFlag != 0:
		return nil, &UnsupportedError{Feature: "multi-part layout"}
	}
	h := &header{isTiled: start.Version&tiledFlag != 0}
	required := []string{"channels", "compression", "dataWindow"}
	if h.isTiled {
		required = append(required, "tiles")
	}
	attributes, byteCount, err := readAttributes(reader, required)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errTruncated
	}
	if err != nil {
		return nil, err
	}
	h.byteCount = 8 + byteCount
	for _, name := range required {
		if !h.parseAttribute(name, attributes[name]) {
			return nil, fmt.Errorf("the OpenEXR attribute %q is missing or invalid", name)
		}
	}
	if h.compression >= len(compressionNames) {
		return nil, &UnsupportedError{Feature: fmt.Sprintf("compression method %d", h.compression)}
	}
	if h.compression > pizCompression {
		return nil, &UnsupportedError{Feature: compressionNames[h.compression] + " compression"}
	}
	return h, nil
}

// readAttributes returns the values of the attributes in names, and the size of all attributes.
func readAttributes(reader *bufio.Reader, names []string) (values map[string][]byte, byteCount int64, err error) {
	values = map[string][]byte{}
	readString := func() (string, error) {
		text, err := reader.ReadSlice(0)
		if errors.Is(err, bufio.ErrBufferFull) {
			err = errors.New("an OpenEXR attribute name is longer than 255 bytes")
		}
		byteCount += int64(len(text))
		return string(bytes.TrimSuffix(text, []byte{0})), err
	}
	for {
		name, err := readString()
		if err != nil || name == "" {
			return values, byteCount, err
		}
		var size int32
		if _, err = readString(); err == nil {
			err = binary.Read(reader, binary.LittleEndian, &size)
		}
		switch isRequired := slices.Contains(names, name); {
		case err != nil:
		case size < 0 || isRequired && size > maxAttributeBytes:
			err = fmt.Errorf("the OpenEXR attribute %q has an invalid size of %d bytes", name, size)
		case isRequired:
			values[name] = make([]byte, size)
			_, err = io.ReadFull(reader, values[name])
		default:
			_, err = reader.Discard(int(size))
		}
		if err != nil {
			return nil, 0, err
		}
		byteCount += 4 + int64(size)
	}
}

// parseAttribute reports whether value is valid for the attribute.
func (h *header) parseAttribute(name string, value []byte) bool {
	switch {
	case name == "channels":
		return h.parseChannels(value)
	case name == "compression" && len(value) == 1:
		h.compression = int(value[0])
		return true
	case name == "dataWindow" && len(value) == 16:
		for i := range h.dataWindow {
			h.dataWindow[i] = int64(readInt32(value[4*i:]))
		}
		return h.dataWindow[0] <= h.dataWindow[2] && h.dataWindow[1] <= h.dataWindow[3]
	case name == "tiles" && len(value) == 9:
		h.tileWidth, h.tileHeight = int64(readInt32(value)), int64(readInt32(value[4:]))
		return h.tileWidth > 0 && h.tileHeight > 0
	}
	return false
}

func (h *header) parseChannels(list []byte) bool {
	for {
		name, fields, _ := bytes.Cut(list, []byte{0})
		if len(name) == 0 {
			return len(h.channels) > 0
		}
		if len(fields) < 16 {
			return false
		}
		c := channel{name: string(name), sampleType: binary.LittleEndian.Uint32(fields), xSampling: readInt32(fields[8:]), ySampling: readInt32(fields[12:])}
		if c.sampleType > floatSamples || c.xSampling < 1 || c.ySampling < 1 {
			return false
		}
		h.channels, list = append(h.channels, c), fields[16:]
	}
}

func readInt32(data []byte) int { return int(int32(binary.LittleEndian.Uint32(data))) }
