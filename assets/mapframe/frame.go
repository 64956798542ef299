package mapframe

import (
	"cmp"
	"fmt"
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/decimal"
)

// nearlySquare is how far a pixel's sides may differ and be taken as equal. That keeps the pixels as
// they are, and moves neither scale by more than half of it.
const nearlySquare = 0.01

// Frame places a grid whose columns run east and whose rows run south.
type Frame struct {
	System System
	// Easting and Northing are the coordinates of the first pixel's centre.
	Easting, Northing float64
	// PixelWidth and PixelHeight are positive, and in the system's units.
	PixelWidth, PixelHeight float64
	// IsBottomUp says that the file stores the southernmost row first, so its reader must reverse the rows.
	IsBottomUp bool
	// CrossesAntimeridian says that the grid continues east of 180° E.
	CrossesAntimeridian bool
}

// ResolveUnit must precede [Frame.PixelMetres]. If the unit of the coordinates is unknown, it derives
// the unit from pixelMetres, the pixel width that the user gave by the manifest key keyName, and
// returns an error if that is 0. If the unit is a guess and pixelMetres is 0, it returns a warning.
func (f *Frame) ResolveUnit(pixelMetres float64, keyName string) (warning string, err error) {
	system := &f.System
	switch {
	case pixelMetres != 0:
		system.Unit = cmp.Or(system.Unit, pixelMetres/f.PixelWidth)
	case system.Unit == 0:
		return "", fmt.Errorf("%s; set %s to the width of a pixel in metres", system.UnknownUnitCause, keyName)
	case system.IsUnitAssumed:
		unitName := "metres"
		if system.Degrees {
			unitName = "degrees"
		}
		return fmt.Sprintf("the file states no coordinate system, so assuming that the pixel size %g is in %s; %s overrides that", f.PixelWidth, unitName, keyName), nil
	}
	return "", nil
}

// WrapNear moves the frame by whole turns around the globe, so that Easting is nearest to easting. It
// does nothing in a system whose eastings do not wrap.
func (f *Frame) WrapNear(easting float64) {
	if period := f.System.GetPeriod(); period != 0 {
		f.Easting += period * math.Round((easting-f.Easting)/period)
	}
}

// PixelMetres returns the size on the ground of a pixel in the middle of a grid with so many rows.
func (f *Frame) PixelMetres(rows int) (width, depth float64) {
	middle := f.Northing - float64(rows-1)/2*f.PixelHeight
	east, north := f.System.Unit, f.System.Unit
	switch {
	case f.System.Degrees:
		maxLatitude := max(90-f.PixelHeight/2, 0) // At a pole, a pixel would have no width.
		east, north = assets.DegreeLengths(max(-maxLatitude, min(middle, maxLatitude)))
		east, north = east*f.System.Unit, north*f.System.Unit
	case f.System.EPSG == assets.EPSGWebMercator:
		east /= math.Cosh(middle / assets.EarthRadius)
		north = east
	}
	width, depth = east*f.PixelWidth, north*f.PixelHeight
	if width != depth && math.Abs(width/depth-1) < nearlySquare {
		width = (width + depth) / 2
		depth = width
	}
	digits := 12
	if f.System.Degrees || f.System.EPSG == assets.EPSGWebMercator {
		digits = 4 // the scale changes from row to row anyway, and a round one puts samples at round places
	}
	return decimal.Round(width, digits), decimal.Round(depth, digits)
}

// Georeference returns that of a world in which a pixel has this size in metres, and whose origin is
// the first pixel's centre.
func (f *Frame) Georeference(width, depth float64) assets.Georeference {
	geo := assets.Georeference{
		EPSG: f.System.EPSG, Degrees: f.System.Degrees, CrossesAntimeridian: f.CrossesAntimeridian,
		Easting: f.Easting, Northing: f.Northing, ScaleX: width / f.PixelWidth, ScaleZ: depth / f.PixelHeight,
	}
	if geo.EPSG == 0 {
		geo.Name = f.System.Name
	}
	if period := f.System.GetPeriod(); period != 0 && geo.Easting >= period/2 { // Tile pyramids use longitudes from -180 to 180.
		geo.Easting -= period
	}
	return geo
}

// Corner returns the coordinates of the grid's north-west corner.
func (f *Frame) Corner() (easting, northing float64) {
	return f.Easting - f.PixelWidth/2, f.Northing + f.PixelHeight/2
}

// Rect returns what a grid of this size covers in a world of the same system.
func (f *Frame) Rect(world *assets.Georeference, columns, rows int) (r assets.Rect) {
	west, north := f.Corner()
	r.MinX, r.MinZ = world.FromCoordinates(west, north)
	r.MaxX, r.MaxZ = world.FromCoordinates(west+float64(columns)*f.PixelWidth, north-float64(rows)*f.PixelHeight)
	return r
}
