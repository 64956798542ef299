package geotiff

type tag uint16

// The tags of TIFF 6.0, GeoTIFF 1.1 and GDAL that are read.
const (
	tagSubfileType     tag = 254
	tagWidth           tag = 256
	tagHeight          tag = 257
	tagBitsPerSample   tag = 258
	tagCompression     tag = 259
	tagPhotometric     tag = 262
	tagFillOrder       tag = 266
	tagStripOffsets    tag = 273
	tagSamplesPerPixel tag = 277
	tagRowsPerStrip    tag = 278
	tagStripByteCounts tag = 279
	tagPlanar          tag = 284
	tagPredictor       tag = 317
	tagColourMap       tag = 320
	tagTileWidth       tag = 322
	tagTileHeight      tag = 323
	tagTileOffsets     tag = 324
	tagTileByteCounts  tag = 325
	tagExtraSamples    tag = 338
	tagSampleFormat    tag = 339
	tagJPEGTables      tag = 347
	tagPixelScale      tag = 33550
	tagTiePoints       tag = 33922
	tagTransformation  tag = 34264
	tagGeoKeys         tag = 34735
	tagGeoDoubles      tag = 34736
	tagGeoText         tag = 34737
	tagGDALMetadata    tag = 42112
	tagGDALNoData      tag = 42113
)

// Values of [tagPhotometric].
const (
	whiteIsZero      = 0
	blackIsZero      = 1
	rgb              = 2
	paletted         = 3
	transparencyMask = 4
	lumaChroma       = 6
)

// Values of [tagSampleFormat].
const (
	unsignedSamples = 1
	signedSamples   = 2
	floatSamples    = 3
	untypedSamples  = 4
)

// Values of [tagCompression].
const (
	uncompressed       = 1
	lzwCompression     = 5
	jpegCompression    = 7
	zlibCompression    = 8
	packBits           = 32773
	oldZlibCompression = 32946
	zstdCompression    = 50000
	webpCompression    = 50001
)

// Values of [tagPredictor].
const (
	noPredictor         = 1
	horizontalPredictor = 2
	floatPredictor      = 3
)

// Values of [tagExtraSamples].
const (
	premultipliedAlpha = 1
	straightAlpha      = 2
)

// fullSizeMask is the value of [tagSubfileType] for an image that says which pixels have data.
const fullSizeMask = 4
