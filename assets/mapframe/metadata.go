package mapframe

import (
	"cmp"
	"fmt"
	"math"
)

// Transform is GDAL's geotransform t: the point at (column, row), where (0, 0) is the outer corner of
// the first pixel, has x = t[0] + column × t[1] + row × t[2] and y = t[3] + column × t[4] + row × t[5].
type Transform [6]float64

// Metadata is what a raster's tags and sidecar files state. The zero value states nothing.
type Metadata struct {
	// Transform is nil if the raster has none.
	Transform *Transform
	// ControlPointSource names the tag or file that positions the raster by control points. It is
	// ignored if there is a Transform.
	ControlPointSource string
	// CRS is nil if no coordinate system is stated.
	CRS *Definition
	// Bands has the stated properties of each band, by index from 0. An absent entry is a zero Band.
	Bands map[int]Band
	// MaskPath is the .msk file beside a TIFF, if there is one.
	MaskPath string
	// IsPaletted and IsRemote adjust the commands that errors suggest.
	IsPaletted, IsRemote bool
}

// Band is the metadata of one band. A nil or empty field is not stated.
type Band struct {
	// NoData is the stored value that marks a missing sample.
	NoData *float64
	// A stored value stands for Offset + Scale × value, in the unit UnitName.
	Scale, Offset *float64
	UnitName      string
	// ColorInterpretation is GDAL's name, such as "Red" or "Alpha", in any letter case.
	ColorInterpretation string
	// Palette has the red, green, blue and alpha of each stored value.
	Palette [][4]uint8
}

// MergeBand overwrites the fields of the band at index with those that band states.
func (m *Metadata) MergeBand(index int, band Band) {
	if m.Bands == nil {
		m.Bands = map[int]Band{}
	}
	previous := m.Bands[index]
	band.NoData = cmp.Or(band.NoData, previous.NoData)
	band.Scale = cmp.Or(band.Scale, previous.Scale)
	band.Offset = cmp.Or(band.Offset, previous.Offset)
	band.UnitName = cmp.Or(band.UnitName, previous.UnitName)
	band.ColorInterpretation = cmp.Or(band.ColorInterpretation, previous.ColorInterpretation)
	if band.Palette == nil {
		band.Palette = previous.Palette
	}
	m.Bands[index] = band
}

// FindHeightUnit returns the metres in a unit of height: that of the first band, or else that of the
// vertical system. It returns 0 if neither is stated, and an error if the stated unit is unknown.
func (m *Metadata) FindHeightUnit() (float64, error) {
	var systemUnit float64
	if m.CRS != nil {
		systemUnit = cmp.Or(m.CRS.VerticalUnit, findSystemUnit(verticalCodesByUnit, m.CRS.VerticalCode, m.CRS.VerticalName))
	}
	unitName := m.Bands[0].UnitName
	switch normalizeName(unitName) {
	case "", "unknown", "unspecified", "none", "undefined":
		if systemUnit == 0 && m.CRS != nil && m.CRS.VerticalCode != 0 && !degreeCodes.contains(m.CRS.VerticalCode) {
			return 0, fmt.Errorf("the unit of the vertical coordinate system EPSG:%d is unknown", m.CRS.VerticalCode)
		}
		return systemUnit, nil
	}
	if unit := cmp.Or(findUnitByName(unitName), systemUnit); unit != 0 {
		return unit, nil
	}
	return 0, fmt.Errorf("the unit of band 1, %.40q, is not a known unit of length", unitName)
}

// NewFrame returns the frame of a raster of this size, or nil if the raster has no coordinates. Pass an
// error to [Metadata.ExplainError].
func (m *Metadata) NewFrame(columnCount, rowCount int) (*Frame, error) {
	if m.Transform == nil && m.ControlPointSource != "" {
		return nil, NewConversionError(Warp+" -order 1", "%s positions the raster by control points", m.ControlPointSource)
	}
	if m.Transform == nil || *m.Transform == (Transform{0, 1, 0, 0, 0, 1}) { // GDAL's value for no transform
		return nil, nil
	}
	t := *m.Transform
	const maxRotation = 1e-9
	switch {
	case math.Abs(t[2]) > maxRotation*math.Abs(t[1]) || math.Abs(t[4]) > maxRotation*math.Abs(t[5]):
		return nil, NewConversionError(Warp, "the geotransform has the rotation terms %g and %g", t[2], t[4])
	case t[1] < 0:
		return nil, NewConversionError(Warp, "the pixel width is %g, so the columns run from the east", t[1])
	}
	system, err := cmp.Or(m.CRS, &Definition{}).identifySystem()
	if err != nil {
		return nil, err
	}
	frame := &Frame{System: system, Easting: t[0] + t[1]/2, Northing: t[3] + t[5]/2, PixelWidth: t[1], PixelHeight: math.Abs(t[5]), IsBottomUp: t[5] > 0}
	if frame.IsBottomUp {
		frame.Northing += float64(rowCount-1) * t[5]
	}
	const minSize, maxSize = 1e-12, 1e10
	for _, size := range []float64{frame.PixelWidth, frame.PixelHeight, cmp.Or(system.Unit, 1), 1 + math.Abs(frame.Easting), 1 + math.Abs(frame.Northing)} {
		if !(size >= minSize && size <= maxSize) {
			return nil, fmt.Errorf("the georeferencing is invalid: pixel size = %g × %g, origin = (%g, %g), unit = %g; export the file again",
				frame.PixelWidth, frame.PixelHeight, t[0], t[3], system.Unit)
		}
	}
	east := frame.Easting + float64(columnCount-1)*frame.PixelWidth
	south := frame.Northing - float64(rowCount-1)*frame.PixelHeight
	fitsGlobe := frame.Easting >= -360 && east <= 361 && frame.Northing <= 91 && south >= -91
	if system.Unit == 0 && system.UnknownUnitCause == "" {
		// A local grid has a corner, or the center of a corner pixel, at the origin.
		isAtOrigin := math.Abs(frame.Easting) < frame.PixelWidth && min(math.Abs(frame.Northing), math.Abs(south)) < frame.PixelHeight
		frame.assumeUnit(fitsGlobe && (!isAtOrigin || frame.PixelWidth < minMetres))
	}
	if middle := (frame.Northing + south) / 2; system.Degrees && math.Abs(middle) > 90 {
		frame.System = System{UnknownUnitCause: fmt.Sprintf("the coordinate system is %v, but the latitude of the middle row is %g", system, middle)}
	}
	period := frame.System.GetPeriod()
	frame.CrossesAntimeridian = period != 0 && frame.Easting < period/2 && east > period/2+frame.PixelWidth/2
	return frame, nil
}

// minMetres is the smallest pixel size that may be in metres if the file states no unit.
const minMetres = 0.01

// assumeUnit sets the unit of a frame whose file states none. fitsGlobe says that its coordinates are
// valid longitudes and latitudes.
func (f *Frame) assumeUnit(fitsGlobe bool) {
	f.System.IsUnitAssumed = true
	f.System.Unit = 1
	switch {
	case fitsGlobe && f.PixelWidth < minMetres:
		f.System.Degrees = true
	case fitsGlobe && f.PixelWidth < 1:
		f.System.Unit = 0
		f.System.UnknownUnitCause = fmt.Sprintf("the file states no coordinate system, and the pixel size %g could be metres or degrees", f.PixelWidth)
	}
}
