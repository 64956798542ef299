package tiles

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"net/http"
	"strings"

	"github.com/overland-engine/overland/assets/internal/imagefile"
	"github.com/overland-engine/overland/assets/internal/pngrows"
)

// A tile's side is a power of two, up to this many pixels.
const maxTileSide = 1024

// picture is a decoded tile.
type picture struct {
	image  image.RGBA64Image
	format string
}

func decode(data []byte) (picture, error) {
	if err := refuseKind(data); err != nil {
		return picture{}, err
	}
	decoded, format, err := decodeImage(data)
	if err != nil {
		return picture{}, err
	}
	if size := decoded.Bounds().Size(); size.X != size.Y || size.X&(size.X-1) != 0 {
		return picture{}, fmt.Errorf("the tile is %d×%d pixels; tiles must be square, with a size such as 256 or 512 and no border", size.X, size.Y)
	}
	return picture{decoded, format}, nil
}

// decodeImage leaves to the general decoder whatever the quicker one for PNG declines, which includes
// saying what is wrong with a file.
func decodeImage(data []byte) (image.RGBA64Image, string, error) {
	if decoded, err := pngrows.Decode(bytes.NewReader(data), maxTileSide*maxTileSide); err == nil {
		return decoded, "png", nil
	}
	return imagefile.Decode(bytes.NewReader(data), maxTileSide*maxTileSide)
}

// refuseKind names the things that are commonly found where a picture should be.
func refuseKind(data []byte) error {
	const firstLayerTag = 0x1a // of a Mapbox vector tile that is not compressed
	switch kind := http.DetectContentType(data); {
	case kind == "application/x-gzip", len(data) > 0 && data[0] == firstLayerTag:
		return ErrVector
	case strings.HasPrefix(kind, "text/html"):
		return errors.New("the tile is an HTML web page, not an image; download the tile again")
	case bytes.HasPrefix(data[min(4, len(data)):], []byte("ftypavi")):
		return errors.New("the tile is AVIF, which is not supported; convert the tiles to PNG, JPEG or WebP")
	}
	return nil
}

// IsWhole reports, without decoding it, whether a tile starts and ends as a picture does.
func IsWhole(data []byte) bool {
	switch http.DetectContentType(data) {
	case "image/png":
		return bytes.LastIndex(data, []byte("IEND\xae\x42\x60\x82")) > 0
	case "image/jpeg":
		const startOfScan, endOfImage = "\xff\xda", "\xff\xd9"
		end := bytes.LastIndex(data, []byte(endOfImage))
		return end > 0 && !bytes.Contains(data[end:], []byte(startOfScan))
	case "image/webp":
		return int64(binary.LittleEndian.Uint32(data[4:]))+8 <= int64(len(data))
	}
	return false
}

// IsTruncated reports whether data is the start of a PNG, JPEG or WebP file, without its end.
func IsTruncated(data []byte) bool {
	for _, signature := range [...]string{"\x89PNG", "\xff\xd8\xff", "RIFF"} {
		if strings.HasPrefix(signature, string(data[:min(len(data), len(signature))])) {
			return !IsWhole(data)
		}
	}
	return false
}

func (p picture) side() int { return p.image.Bounds().Dx() }

func (p picture) lossy() bool {
	switch p.image.(type) {
	case *image.YCbCr, *image.NYCbCrA:
		return true
	}
	return p.format == "jpeg"
}

// row returns a row as if the picture were len(buffer)/4 wide. That lets a pyramid hold tiles of other
// sizes, such as the single pixel that stands for open sea. It need not use the buffer.
func (p picture) row(buffer []uint8, row int) []uint8 {
	own, wanted := p.side(), len(buffer)/4
	switch straight, ok := p.image.(*image.NRGBA); {
	case own != wanted:
		for i := range wanted {
			imagefile.ReadRow(buffer[4*i:][:4], p.image, p.format, i*own/wanted, row*own/wanted)
		}
	case ok:
		return straight.Pix[row*straight.Stride:][:len(buffer)]
	default:
		imagefile.ReadRow(buffer, p.image, p.format, 0, row)
	}
	return buffer
}

// eachPixel visits the pixels of every step-th row.
func (p picture) eachPixel(step int, visit func(column, row int, pixel colour)) {
	buffer := make([]uint8, 4*p.side())
	for row := 0; row < p.side(); row += step {
		for column, pixel := range asColours(p.row(buffer, row)) {
			visit(column, row, pixel)
		}
	}
}
