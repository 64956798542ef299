// Package exr decodes one channel of a single-part OpenEXR image to float32.
//
// It reads scan line and tiled files, of which only the full-resolution level; half, float and uint
// samples; and the compression methods none, RLE, ZIPS, ZIP and PIZ. [Open] parses the header, and
// [Image.DecodeBand] decodes one row of chunks.
package exr
