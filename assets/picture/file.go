package picture

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overland-engine/overland/assets/internal/filetype"
	"github.com/overland-engine/overland/assets/mapframe"
	"github.com/overland-engine/overland/internal/fileerror"
)

// File is an open image file.
type File struct {
	Raster
	// Metadata is what the file and its sidecar files state.
	Metadata mapframe.Metadata
	// Warnings say what had to be assumed.
	Warnings []string
}

// Open is [OpenFile] for a caller that needs only the raster.
func Open(ctx context.Context, path string) (Raster, error) {
	file, err := OpenFile(ctx, path)
	if err != nil {
		return nil, err
	}
	return file.Raster, nil
}

// OpenFile opens a PNG, JPEG, WebP or TIFF image with its sidecar files. Errors, the raster's included,
// name the file. A large PNG is decoded as it is read, until ctx ends, and seeking far back in it is slow.
func OpenFile(ctx context.Context, path string) (*File, error) {
	head, err := filetype.ReadHead(path)
	if err != nil {
		return nil, fileerror.Name(path, err)
	}
	hasSignature := func(signatures ...string) bool {
		return slices.ContainsFunc(signatures, func(signature string) bool { return bytes.HasPrefix(head, []byte(signature)) })
	}
	hasTIFFExtension := slices.Contains([]string{".tif", ".tiff", ".geotiff", ".gtiff"}, strings.ToLower(filepath.Ext(path)))
	switch {
	case hasSignature("\x89PNG"):
		const bitDepthOffset, colorTypeOffset, palettedType = 24, 25, 3
		isPaletted := len(head) > colorTypeOffset && head[colorTypeOffset] == palettedType
		hasByteSamples := len(head) > bitDepthOffset && head[bitDepthOffset] == 8 && !isPaletted
		return openWithSidecars(ctx, path, mapframe.Metadata{IsPaletted: isPaletted}, hasByteSamples)
	case hasSignature("\xff\xd8"), hasSignature("RIFF") && bytes.HasPrefix(head[min(8, len(head)):], []byte("WEBP")):
		return openWithSidecars(ctx, path, mapframe.Metadata{}, true)
	case hasSignature("II*\x00", "MM\x00*", "II+\x00", "MM\x00+"), hasTIFFExtension:
		return openTIFF(path)
	}
	description := cmp.Or(filetype.Describe(path, head), "in an unknown format")
	if len(head) == 0 {
		description = "empty"
	}
	return nil, fmt.Errorf("%s: the file is %s, not a PNG, JPEG, WebP or TIFF image", path, description)
}
