package geotiff

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"

	"github.com/overland-engine/overland/assets/mapframe"
)

// layout is how one image of a file is stored. A block is a strip or a tile.
type layout struct {
	*container
	width, height, bands                        int
	bits, format                                int
	photometric, compression, predictor, planes int
	jpegTables                                  []byte

	tiled                   bool
	blockWidth, blockHeight int
	offsets, lengths        []uint64
	// parts is the blocks that each of the file's strips or tiles is read as, from top to bottom. Where
	// they are not compressed they are read a few rows at a time, however large they are.
	parts int
}

// tileUnit is what the sides of a tile are meant to be multiples of.
const tileUnit = 16

func newLayout(d *directory) (*layout, error) {
	l := &layout{
		container: d.container,
		width:     d.integer(tagWidth, 0), height: d.integer(tagHeight, 0), bands: d.integer(tagSamplesPerPixel, 1),
		bits: d.integer(tagBitsPerSample, 1), format: d.integer(tagSampleFormat, unsignedSamples),
		photometric: d.integer(tagPhotometric, blackIsZero), compression: d.integer(tagCompression, uncompressed),
		predictor: d.integer(tagPredictor, noPredictor), planes: 1, parts: 1,
		jpegTables: d.bytes(tagJPEGTables), tiled: d.has(tagTileWidth),
	}
	if l.format == untypedSamples {
		l.format = unsignedSamples
	}
	if d.integer(tagPlanar, 1) == 2 {
		l.planes = l.bands
	}
	offsets, lengths := tagStripOffsets, tagStripByteCounts
	l.blockWidth, l.blockHeight = l.width, min(cmp.Or(d.integer(tagRowsPerStrip, 0), l.height), l.height)
	if l.tiled {
		l.blockWidth, l.blockHeight = d.integer(tagTileWidth, 0), d.integer(tagTileHeight, 0)
	}
	if d.has(tagTileOffsets) {
		offsets, lengths = tagTileOffsets, tagTileByteCounts
	}
	l.offsets, l.lengths = d.integers(offsets), d.integers(lengths)
	if len(l.offsets) == 1 && len(l.lengths) == 0 { // As in libtiff, the only strip extends to the end of the file.
		l.lengths = []uint64{l.size - min(l.offsets[0], l.size)}
	}
	if err := cmp.Or(l.checkSamples(d), l.checkCompression()); d.err != nil || err != nil {
		return nil, cmp.Or(d.err, err)
	}
	if err := l.checkBlocks(); err != nil {
		return nil, err
	}
	if l.compression == uncompressed && !l.tiled {
		l.parts, l.blockHeight = l.blockHeight, 1
	} else if l.compression == uncompressed && l.blockHeight%tileUnit == 0 {
		l.parts, l.blockHeight = l.blockHeight/tileUnit, tileUnit
	}
	if size := l.rowBytes() * int64(l.blockHeight); size > MaxBlockRowBytes {
		return nil, mapframe.NewConversionError(mapframe.Translate, "one strip or row of tiles takes %s, and the limit is %s",
			humanize.IBytes(uint64(size)), humanize.IBytes(MaxBlockRowBytes))
	}
	return l, nil
}

func (l *layout) checkSamples(d *directory) error {
	differ := func(t tag) bool { return len(slices.Compact(d.integers(t))) > 1 }
	switch {
	case l.bands < 1 || l.bands > MaxBands:
		return mapframe.NewConversionError(mapframe.Translate+" -b 1", "SamplesPerPixel is %d, and the limit is %d", l.bands, MaxBands)
	case differ(tagBitsPerSample) || differ(tagSampleFormat):
		return mapframe.NewConversionError(mapframe.Translate+" -b 1", "the bands have different types: BitsPerSample = %v, SampleFormat = %v",
			d.integers(tagBitsPerSample), d.integers(tagSampleFormat))
	case d.integer(tagFillOrder, 1) != 1:
		return mapframe.NewConversionError(mapframe.Translate, "FillOrder is %d, and only 1 is supported", d.integer(tagFillOrder, 1))
	case l.photometric > transparencyMask && l.photometric != lumaChroma:
		return mapframe.NewConversionError(mapframe.Translate, "PhotometricInterpretation is %d, which is not gray, RGB, palette or YCbCr", l.photometric)
	case l.format == unsignedSamples && l.bits >= 1 && l.bits < 16,
		(l.format == unsignedSamples || l.format == signedSamples) && slices.Contains([]int{8, 16, 32, 64}, l.bits),
		l.format == floatSamples && slices.Contains([]int{16, 32, 64}, l.bits):
		return nil
	}
	return mapframe.NewConversionError(mapframe.Translate+" -ot Float32 -co NBITS=32", "BitsPerSample = %d with SampleFormat = %d is not supported", l.bits, l.format)
}

func (l *layout) checkCompression() error {
	switch l.compression {
	case uncompressed, packBits:
		l.predictor = noPredictor
	case jpegCompression:
		l.predictor = noPredictor
		if l.bits != 8 || l.blockBands() == 2 || l.blockBands() > 4 || l.photometric == lumaChroma && l.blockBands() != 3 {
			return mapframe.NewConversionError(mapframe.Translate, "JPEG compression with %d bands of %d bits is not supported", l.bands, l.bits)
		}
	case webpCompression:
		l.predictor = noPredictor
		if l.bits != 8 || l.blockBands() != 3 && l.blockBands() != 4 {
			return newCorruptionError("WebP compression requires 3 or 4 bands of 8 bits, not %d of %d", l.blockBands(), l.bits)
		}
	case lzwCompression, zlibCompression, oldZlibCompression, zstdCompression:
	default:
		names := map[int]string{2: "CCITT", 3: "CCITT", 4: "CCITT", 6: "old-style JPEG", 34712: "JPEG 2000", 34887: "LERC", 34925: "LZMA", 50002: "JPEG XL", 52546: "JPEG XL"}
		return mapframe.NewConversionError(mapframe.Translate, "Compression is %s, which is not supported", cmp.Or(names[l.compression], strconv.Itoa(l.compression)))
	}
	switch {
	case l.predictor < noPredictor || l.predictor > floatPredictor || l.predictor != noPredictor && l.bits%8 != 0:
		return mapframe.NewConversionError(mapframe.Translate, "Predictor = %d with BitsPerSample = %d is not supported", l.predictor, l.bits)
	case l.photometric == lumaChroma && l.compression != jpegCompression:
		return mapframe.NewConversionError(mapframe.Translate, "PhotometricInterpretation is YCbCr, which is supported only with JPEG compression")
	}
	return nil
}

func (l *layout) checkBlocks() error {
	switch {
	case min(l.width, l.height, l.blockWidth, l.blockHeight) < 1:
		return newCorruptionError("the image is %d×%d in blocks of %d×%d", l.width, l.height, l.blockWidth, l.blockHeight)
	case max(l.width, l.height, l.blockWidth, l.blockHeight) > MaxSide:
		resizeOption := ""
		if max(l.width, l.height) > MaxSide {
			divisor := divideUp(max(l.width, l.height), 1<<16)
			resizeOption = fmt.Sprintf(" -outsize %d %d", divideUp(l.width, divisor), divideUp(l.height, divisor))
		}
		return mapframe.NewConversionError(mapframe.Translate+resizeOption, "the image is %d×%d in blocks of %d×%d, and the limit is %d a side",
			l.width, l.height, l.blockWidth, l.blockHeight, MaxSide)
	}
	count := int64(l.across()) * int64(l.down()) * int64(l.planes)
	if int64(min(len(l.offsets), len(l.lengths))) < count {
		return newCorruptionError("the file lists %d offsets and %d byte counts for %d strips or tiles", len(l.offsets), len(l.lengths), count)
	}
	for i := range count {
		if !l.holds(l.offsets[i], l.lengths[i]) {
			return errTruncated
		}
	}
	return nil
}

func divideUp(a, b int) int { return (a + b - 1) / b }

func (l *layout) across() int      { return divideUp(l.width, l.blockWidth) }
func (l *layout) down() int        { return divideUp(l.height, l.blockHeight) }
func (l *layout) blockBands() int  { return l.bands / l.planes }
func (l *layout) sampleBytes() int { return divideUp(l.bits, 8) }

// blockRowBytes returns the length of a row of a decoded block, where a sample has at least a byte.
func (l *layout) blockRowBytes() int { return l.blockWidth * l.blockBands() * l.sampleBytes() }

// storedRowBytes returns the length of a row of a block whose samples may share bytes.
func (l *layout) storedRowBytes() int { return divideUp(l.blockWidth*l.blockBands()*l.bits, 8) }

// rowBytes returns the decoded length of a row of the image, in all its blocks.
func (l *layout) rowBytes() int64 {
	return int64(l.blockRowBytes()) * int64(l.across()) * int64(l.planes)
}
