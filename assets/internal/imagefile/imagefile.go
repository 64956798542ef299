package imagefile

import (
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // The formats register themselves with package image.
	_ "image/png"
	"io"
	"os"

	_ "golang.org/x/image/webp" // As above.

	"github.com/overland-engine/overland/internal/fileerror"
)

// MaxPixels is the most that an image may have: a little over 23,000 a side.
const MaxPixels = 1 << 29

// Read returns the image, whose bounds start at 0,0, and the name of its format. Errors name the file.
func Read(path string) (image.RGBA64Image, string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, "", fileerror.Name(path, err)
	}
	defer file.Close()
	decoded, format, err := Decode(file, MaxPixels)
	return decoded, format, fileerror.Name(path, err)
}

// Decode is [Read] for an image that is already open, with a limit of the caller's.
func Decode(file io.ReadSeeker, maxPixels int64) (image.RGBA64Image, string, error) {
	decoded, format, err := decode(file, maxPixels)
	switch {
	case errors.Is(err, image.ErrFormat):
		err = errors.New("the file is not a PNG, JPEG or WebP image")
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the image is cut short")
	}
	return decoded, format, err
}

func decode(file io.ReadSeeker, maxPixels int64) (image.RGBA64Image, string, error) {
	config, format, err := image.DecodeConfig(file)
	if err != nil {
		return nil, "", err
	}
	// The result must not depend on which other formats the program has registered.
	if format != "png" && format != "jpeg" && format != "webp" {
		return nil, "", image.ErrFormat
	}
	if pixels := int64(config.Width) * int64(config.Height); pixels < 1 || pixels > maxPixels {
		return nil, "", fmt.Errorf("image size = %d×%d, expected 1 to %d pixels", config.Width, config.Height, maxPixels)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, "", err
	}
	decoded, _, err := image.Decode(file)
	if err != nil {
		return nil, "", err
	}
	readable, ok := decoded.(image.RGBA64Image)
	if !ok {
		return nil, "", image.ErrFormat
	}
	return readable, format, nil
}
