package geotiff

import (
	"math"
	"slices"
	"strings"
)

// colorModel says how the bands of a pixel make a color.
type colorModel struct {
	// colorBands has the indices of the red, green and blue bands, or of the one gray or palette band.
	colorBands []int
	// isDeclaredRGB says that the file identifies its red, green and blue bands.
	isDeclaredRGB bool
	// alphaBand is -1 if there is none.
	alphaBand       int
	isPremultiplied bool
	// palette has the color of each stored value, if there is one color band.
	palette [][4]uint8
}

// IsRGBAssumed reports whether [File.ReadColours] takes the first three bands for red, green and blue
// although the file does not declare that.
func (f *File) IsRGBAssumed() bool { return len(f.colorBands) == 3 && !f.isDeclaredRGB }

// hasColorSamples reports whether samples are of a type that has a black and a white.
func (l *layout) hasColorSamples() bool { return l.format == unsignedSamples && l.bits <= 16 }

// readColorModel takes each band's role from the TIFF tags, unless GDAL's metadata overrides them.
func (f *File) readColorModel(d *directory) error {
	l := f.image
	roles := make([]string, l.bands)
	extraSamples := d.integers(tagExtraSamples)
	for i, extraSample := range extraSamples {
		if band := l.bands - len(extraSamples) + i; band > 0 && (extraSample == premultipliedAlpha || extraSample == straightAlpha) {
			roles[band] = "alpha"
		}
	}
	if l.bands >= 3 && (l.photometric == rgb || l.photometric == lumaChroma) {
		copy(roles, []string{"red", "green", "blue"})
	}
	var opaqueBands []int
	for band := range roles {
		if role := f.Metadata.Bands[band].ColorInterpretation; role != "" {
			roles[band] = strings.ToLower(role)
		}
		if roles[band] != "alpha" || l.bands == 1 {
			opaqueBands = append(opaqueBands, band)
		}
	}
	f.alphaBand = -1
	if l.bands > 1 {
		f.alphaBand = slices.Index(roles, "alpha")
	}
	f.isPremultiplied = slices.Contains(extraSamples, premultipliedAlpha)
	f.colorBands = []int{slices.Index(roles, "red"), slices.Index(roles, "green"), slices.Index(roles, "blue")}
	f.isDeclaredRGB = !slices.Contains(f.colorBands, -1) && l.photometric != paletted
	switch {
	case f.isDeclaredRGB:
		return nil
	case len(opaqueBands) >= 3 && l.photometric != paletted && l.photometric != whiteIsZero:
		f.colorBands = opaqueBands[:3]
		return nil
	}
	f.colorBands = []int{max(slices.Index(roles, "gray"), 0)}
	return f.readPalette(d)
}

// readPalette gives each value of a gray or palette image its color.
func (f *File) readPalette(d *directory) error {
	l := f.image
	if !l.hasColorSamples() {
		if l.photometric == paletted {
			return newCorruptionError("samples with BitsPerSample = %d and SampleFormat = %d cannot index the palette", l.bits, l.format)
		}
		return nil
	}
	entryCount := 1 << l.bits
	f.palette = make([][4]uint8, entryCount)
	if sidecarPalette := f.Metadata.Bands[0].Palette; sidecarPalette != nil {
		copy(f.palette, sidecarPalette)
		return nil
	}
	for value := range f.palette {
		gray := l.toByte(value)
		if l.photometric == whiteIsZero {
			gray = ^gray
		}
		f.palette[value] = [4]uint8{gray, gray, gray, math.MaxUint8}
	}
	// GDAL also applies a ColorMap that comes with another PhotometricInterpretation.
	channels := d.integers(tagColourMap)
	if len(channels) != 3*entryCount {
		if l.photometric != paletted {
			return nil
		}
		return newCorruptionError("ColorMap has %d values, expected %d", len(channels), 3*entryCount)
	}
	shift := 8
	if slices.Max(channels) <= math.MaxUint8 { // Some writers store 8-bit values.
		shift = 0
	}
	for i, channel := range channels {
		f.palette[i%entryCount][i/entryCount] = uint8(channel >> shift)
	}
	return nil
}
