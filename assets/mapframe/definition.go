package mapframe

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/decimal"
)

// Definition is a coordinate system as GeoTIFF keys or WKT state it. Any field may be absent (zero).
type Definition struct {
	Name string
	// Code is the EPSG or ESRI code of the horizontal system.
	Code int
	// IsGeographic and IsProjected are both false for a local system.
	IsGeographic, IsProjected bool
	// Unit is the metres in a unit of the coordinates, or the degrees if IsGeographic.
	Unit float64
	// UnitName is used if Unit is 0, and UnitField is the name and value of the field that has an
	// unknown unit, for messages.
	UnitName, UnitField string

	// GeographicCode and DatumName identify the datum.
	GeographicCode int
	DatumName      string
	// SemiMajorAxis is in metres.
	SemiMajorAxis float64
	IsSphere      bool

	// ConversionCode is the EPSG code of the projection, which implies Method and its parameters.
	ConversionCode int
	// Method is the name of the projection method. [Definition.SetParameter] sets its parameters.
	Method     string
	parameters projectionParameters

	VerticalName string
	VerticalCode int
	// VerticalUnit is the metres in a unit of height.
	VerticalUnit float64

	// prjPath becomes [System.PRJPath]. GDAL does not read a .prj file by itself.
	prjPath string
}

// projectionParameters has angles in degrees, and offsets in the system's unit.
type projectionParameters struct {
	longitude, latitude, scaleFactor, falseEasting, falseNorthing float64
	// otherAngles are standard parallels and azimuths.
	otherAngles []float64
}

// SetParameter sets a projection parameter by its name in any dialect of WKT.
func (d *Definition) SetParameter(name string, value float64) {
	parameters := &d.parameters
	switch name := normalizeName(name); {
	case value == 0:
	case strings.Contains(name, "easting"):
		parameters.falseEasting = value
	case strings.Contains(name, "northing"):
		parameters.falseNorthing = value
	case strings.Contains(name, "scale"):
		parameters.scaleFactor = value
	case containsAny(name, "longitude", "meridian"):
		parameters.longitude = value
	case strings.Contains(name, "latitude") && !strings.Contains(name, "parallel"):
		parameters.latitude = value
	default:
		parameters.otherAngles = append(parameters.otherAngles, value)
	}
}

// identifySystem resolves the unit, and the EPSG code of a system that Overland can project.
func (d *Definition) identifySystem() (System, error) {
	const maxNameLength = 80
	system := System{EPSG: d.Code, Name: strings.ToValidUTF8(d.Name[:min(len(d.Name), maxNameLength)], ""), PRJPath: d.prjPath}
	if d.IsGeographic || degreeCodes.contains(d.Code) || gradCodes.contains(d.Code) {
		return d.identifyGeographic(system)
	}
	// GeoTIFF keys have 16 bits, so the larger codes also occur truncated.
	if slices.Contains([]int{3785, 102100, 102113, 900913, 102100 & 0xffff, 102113 & 0xffff, 900913 & 0xffff}, d.Code) {
		system.EPSG = assets.EPSGWebMercator
	}
	statedUnit := cmp.Or(d.Unit, findUnitByName(d.UnitName))
	if system.EPSG == 0 && (statedUnit == 0 || statedUnit == 1) {
		system.EPSG = d.inferProjectedCode()
	}
	codeUnit := findSystemUnit(projectedCodesByUnit, system.EPSG, d.Name)
	if d.Unit == 0 && math.Abs(statedUnit/codeUnit-1) < 1e-4 { // The name "feet" does not say which foot.
		statedUnit = codeUnit
	}
	system.Unit = cmp.Or(statedUnit, codeUnit)
	switch {
	case statedUnit == 0 && d.UnitField != "":
		system.Unit = 0
		system.UnknownUnitCause = d.UnitField + " is not a known unit of length"
	case system.Unit == 0 && system.EPSG != 0:
		system.UnknownUnitCause = fmt.Sprintf("the unit of the coordinate system EPSG:%d is unknown", system.EPSG)
	case system.Unit == 0 && d.IsProjected:
		system.UnknownUnitCause = fmt.Sprintf("the coordinate system (%v) states no unit of length", system)
	case codeUnit != 0 && math.Abs(system.Unit/codeUnit-1) < 1e-9:
		system.Unit = codeUnit
	case codeUnit != 0 && system.EPSG != 0: // The file overrides the unit, so the code no longer describes the system.
		system.Parameters = fmt.Sprintf("EPSG:%d", system.EPSG)
		system.EPSG = 0
		return system, nil
	}
	if system.EPSG == 0 && (d.Method != "" || d.ConversionCode != 0) {
		system.Parameters = d.formatParameters()
	}
	return system, nil
}

func (d *Definition) identifyGeographic(system System) (System, error) {
	system.Degrees = true
	system.EPSG = cmp.Or(d.Code, d.GeographicCode)
	system.Unit = 1
	switch {
	case gradCodes.contains(system.EPSG):
		return system, NewConversionError(Warp+" -t_srs EPSG:4326", "the coordinates of EPSG:%d are grads, not degrees", system.EPSG)
	case d.Unit != 0 && math.Abs(d.Unit-1) > 1e-6:
		return system, NewConversionError(Warp+" -t_srs EPSG:4326", "the angular unit is %.6g degrees, not 1 degree", d.Unit)
	case system.EPSG != 0:
	case d.hasWGS84Datum():
		system.EPSG = assets.EPSGDegrees
	default:
		system.Unit = cmp.Or(d.SemiMajorAxis, assets.EarthRadius) / assets.EarthRadius
		if d.SemiMajorAxis != 0 {
			system.Parameters = fmt.Sprintf("degrees on %.0f", d.SemiMajorAxis)
		}
	}
	return system, nil
}

// wgs84DatumPattern matches the normalized names of the common datums in [wgs84EquivalentCodes].
var wgs84DatumPattern = regexp.MustCompile(`wgs(19)?84|worldgeodeticsystem1984|etrs(19)?89|europeanterrestrial|nad(19)?83|` +
	`northamerican(datum)?1983|gda(1994|94|2020)|geocentricdatumofaustralia|sirgas|nzgd2000|jgd20|itrf|china2000|sweref99|rgf(19)?93`)

func (d *Definition) hasWGS84Datum() bool {
	if d.GeographicCode != 0 {
		return wgs84EquivalentCodes.contains(d.GeographicCode)
	}
	name := normalizeName(cmp.Or(d.DatumName, d.Name))
	// PROJ applies no shift to a datum that is stated only by the GRS 80 or WGS 84 ellipsoid.
	isEllipsoidOnly := d.SemiMajorAxis == assets.EarthRadius && containsAny(name, "datumunknown", "unknownbasedon")
	return isEllipsoidOnly || wgs84DatumPattern.MatchString(name)
}

var utmNamePattern = regexp.MustCompile(`utmzone(\d\d?)([ns])`)

// inferProjectedCode returns the EPSG code of a system in metres that states none, or 0.
func (d *Definition) inferProjectedCode() int {
	name := normalizeName(d.Name)
	method := d.classifyMethod()
	parameters := d.parameters
	hasOffsets := parameters.longitude != 0 || parameters.latitude != 0 || parameters.falseEasting != 0 ||
		parameters.falseNorthing != 0 || len(parameters.otherAngles) > 0 || cmp.Or(parameters.scaleFactor, 1) != 1
	isWebMercator := containsAny(name, "webmercator", "pseudomercator", "popularvisualisation", "googlemaps") ||
		method == "webmercator" || method == "mercator" && d.IsSphere && d.SemiMajorAxis == assets.EarthRadius
	switch {
	case isWebMercator && !hasOffsets:
		return assets.EPSGWebMercator
	case strings.Contains(name, "ch1903") && parameters.falseEasting == 2600e3:
		return 2056
	case strings.Contains(name, "ch1903") && parameters.falseEasting == 600e3:
		return 21781
	case !d.hasWGS84Datum():
		return 0
	case method == "laea" && parameters.longitude == 10 && parameters.latitude == 52 && parameters.falseEasting == 4321e3 && parameters.falseNorthing == 3210e3:
		return 3035
	}
	zone, isSouth := d.inferUTMZone()
	if zone < 1 || zone > 60 {
		return 0
	}
	return getWGS84UTMCode(zone, isSouth)
}

// utmCodeMinusConversionCode relates the EPSG codes of a UTM system on WGS 84 and of its conversion.
const utmCodeMinusConversionCode = 32601 - 16001

func (d *Definition) inferUTMZone() (zone int, isSouth bool) {
	parameters := d.parameters
	if zone, isSouth = assets.FindUTMZone(d.ConversionCode + utmCodeMinusConversionCode); zone != 0 {
		return zone, isSouth
	}
	if match := utmNamePattern.FindStringSubmatch(normalizeName(d.Name)); match != nil && d.Method == "" && d.ConversionCode == 0 {
		zone, _ = strconv.Atoi(match[1])
		return zone, match[2] == "s"
	}
	exactZone := decimal.Round((parameters.longitude+183)/6, 9)
	if d.classifyMethod() == "tmerc" && parameters.latitude == 0 && decimal.Round(parameters.scaleFactor, 9) == 0.9996 &&
		parameters.falseEasting == 500e3 && (parameters.falseNorthing == 0 || parameters.falseNorthing == 10e6) && exactZone == math.Round(exactZone) {
		return int(exactZone), parameters.falseNorthing != 0
	}
	return 0, false
}

func getWGS84UTMCode(zone int, isSouth bool) int {
	if isSouth {
		return 32700 + zone
	}
	return 32600 + zone
}

// classifyMethod returns one name for the spellings that GeoTIFF and the WKT dialects have for a method.
func (d *Definition) classifyMethod() string {
	switch method := normalizeName(d.Method); {
	case method == "transversemercator" || method == "gausskruger":
		return "tmerc"
	case containsAny(method, "auxiliarysphere", "pseudomercator") && strings.Contains(method, "mercator"):
		return "webmercator"
	case strings.HasPrefix(method, "mercator"):
		return "mercator"
	case strings.HasPrefix(method, "lambertazimuthal"):
		return "laea"
	case strings.HasPrefix(method, "lambertcon"):
		return "lcc"
	case strings.HasPrefix(method, "albers"):
		return "albers"
	case strings.HasPrefix(method, "cassini"):
		return "cassini"
	case containsAny(method, "equirectangular", "equidistantcylindrical", "platecarree"):
		return "equirectangular"
	case method == "doublestereographic":
		return "obliquestereographic"
	case strings.Contains(method, "stereographic") && containsAny(method, "polar", "pole"):
		return "polarstereographic"
	default:
		return method
	}
}

// formatParameters returns text that is equal for equal systems that have no code.
func (d *Definition) formatParameters() string {
	datum := fmt.Sprintf("%d %.0f", d.GeographicCode, d.SemiMajorAxis)
	if d.hasWGS84Datum() {
		datum = "WGS 84"
	} else if d.GeographicCode != 0 {
		datum = strconv.Itoa(d.GeographicCode)
	}
	if d.Method == "" {
		return fmt.Sprintf("EPSG:%d on %s", d.ConversionCode, datum)
	}
	parameters := d.parameters
	return fmt.Sprintf("%s on %s: %.8g", d.classifyMethod(), datum, append([]float64{
		parameters.longitude, parameters.latitude, cmp.Or(parameters.scaleFactor, 1), parameters.falseEasting, parameters.falseNorthing,
	}, slices.Compact(slices.Sorted(slices.Values(parameters.otherAngles)))...))
}

// isStated reports whether d, which may be nil, defines a system other than a local one.
func (d *Definition) isStated() bool {
	return d != nil && (d.Code != 0 || d.Method != "" || d.ConversionCode != 0 || d.IsGeographic)
}
