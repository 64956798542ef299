package mapframe

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/overland-engine/overland/assets"
)

// System is a coordinate system.
type System struct {
	// EPSG is the system's code, or 0 if it has none.
	EPSG int
	// Name is for messages, and may be empty.
	Name string
	// Parameters distinguish systems that have no code. With neither, the file does not state its system.
	Parameters string
	// Degrees says that coordinates are longitudes and latitudes.
	Degrees bool
	// Unit is the metres in a unit of a projection. For degrees it is the ellipsoid's radius as a
	// fraction of Earth's. It is 0 if the unit is unknown.
	Unit float64
	// UnknownUnitCause says why Unit is 0. See [Frame.ResolveUnit].
	UnknownUnitCause string
	// IsUnitAssumed says that the file states no system or unit, so that Degrees and Unit are a guess.
	IsUnitAssumed bool
	// PRJPath is the .prj file that defines the system, if any, in the form that GDAL's -s_srs option takes.
	PRJPath string
}

// Degrees returns the system of WGS 84 longitudes and latitudes.
func Degrees() System {
	return System{EPSG: assets.EPSGDegrees, Name: "WGS 84", Degrees: true, Unit: 1}
}

// Matches reports whether coordinates mean the same in both systems, to within about 2 m. A system that
// is not stated matches any of its kind, geographic or projected.
func (s System) Matches(other System) bool {
	switch {
	case !s.IsStated() || !other.IsStated():
		return s.Degrees == other.Degrees
	case s.EPSG != 0 && other.EPSG != 0:
		return s.getCanonicalCode() == other.getCanonicalCode()
	case s.Unit*other.Unit != 0 && math.Abs(s.Unit-other.Unit) > 1e-8*s.Unit, s.Degrees != other.Degrees:
		return false
	case s.EPSG == other.EPSG && s.Parameters == other.Parameters:
		return true
	}
	// A code cannot be compared with explicit parameters, so the names decide.
	name := normalizeName(s.Name)
	return (s.isDefinedByCode() || other.isDefinedByCode()) && name == normalizeName(other.Name) && name != "" && name != "unknown" && name != "unnamed"
}

// MayMatch reports whether the systems cannot be compared: one has only an EPSG code, which Overland cannot
// infer from parameters, the other has only the parameters of a .prj file, and their units are equal.
func (s System) MayMatch(other System) bool {
	if s.EPSG == 0 {
		s, other = other, s
	}
	zone, _ := assets.FindUTMZone(s.EPSG)
	isInferable := zone != 0 || slices.Contains([]int{assets.EPSGWebMercator, 2056, 21781, 3035}, s.EPSG)
	return s.EPSG != 0 && !isInferable && other.EPSG == 0 && other.PRJPath != "" && !s.Degrees && !other.Degrees && math.Abs(s.Unit-other.Unit) <= 1e-8*s.Unit
}

// IsStated reports whether the system has a code or projection parameters.
func (s System) IsStated() bool { return s.EPSG != 0 || s.Parameters != "" }

func (s System) isDefinedByCode() bool {
	return s.EPSG != 0 || strings.HasPrefix(s.Parameters, "EPSG:")
}

// getCanonicalCode returns the code of the equivalent system on WGS 84 if there is one, or else EPSG.
func (s System) getCanonicalCode() int {
	if zone, isSouth := assets.FindUTMZone(s.EPSG); zone != 0 {
		return getWGS84UTMCode(zone, isSouth)
	}
	if s.Degrees && wgs84EquivalentCodes.contains(s.EPSG) {
		return assets.EPSGDegrees
	}
	return s.EPSG
}

// GetPeriod returns the easting that one turn around the globe spans, or 0 if eastings do not wrap.
func (s System) GetPeriod() float64 {
	switch {
	case s.Degrees:
		return 360
	case s.EPSG == assets.EPSGWebMercator:
		return 2 * math.Pi * assets.EarthRadius
	}
	return 0
}

func (s System) String() string {
	switch {
	case s.EPSG != 0 && s.Name != "":
		return fmt.Sprintf("%q (EPSG:%d)", s.Name, s.EPSG)
	case s.EPSG != 0:
		return fmt.Sprintf("EPSG:%d", s.EPSG)
	case s.Name != "":
		return fmt.Sprintf("%q", s.Name)
	case s.Degrees:
		return "degrees"
	}
	return "a projection with no name"
}
