package geotiff

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/overland-engine/overland/assets/mapframe"
)

type geoKey uint16

// The keys of GeoTIFF 1.1 that are read.
const (
	keyModelType          geoKey = 1024
	keyRasterType         geoKey = 1025
	keyCitation           geoKey = 1026
	keyGeographicSystem   geoKey = 2048
	keyGeographicCitation geoKey = 2049
	keyDatum              geoKey = 2050
	keyAngularUnit        geoKey = 2054
	keyAngularUnitSize    geoKey = 2055
	keySemiMajorAxis      geoKey = 2057
	keySemiMinorAxis      geoKey = 2058
	keyInverseFlattening  geoKey = 2059
	keyProjectedSystem    geoKey = 3072
	keyProjectedCitation  geoKey = 3073
	keyConversion         geoKey = 3074
	keyMethod             geoKey = 3075
	keyLinearUnit         geoKey = 3076
	keyLinearUnitSize     geoKey = 3077
	keyVerticalSystem     geoKey = 4096
	keyVerticalCitation   geoKey = 4097
	keyVerticalUnit       geoKey = 4099
)

// Values of the keys.
const (
	projectedModel  = 1
	geographicModel = 2
	pixelIsPoint    = 2
	userDefined     = 32767
)

// parameterNames has the names that [mapframe.Definition.SetParameter] takes for the projection's keys.
var parameterNames = map[geoKey]string{
	3078: "parallel", 3079: "parallel", 3080: "longitude", 3081: "latitude", 3082: "easting", 3083: "northing",
	3084: "longitude", 3085: "latitude", 3086: "easting", 3087: "northing", 3088: "longitude", 3089: "latitude",
	3090: "easting", 3091: "northing", 3092: "scale", 3093: "scale", 3094: "azimuth", 3095: "longitude", 3096: "grid angle",
}

// methodNames has the WKT names of the values of [keyMethod].
var methodNames = map[int]string{
	1: "Transverse_Mercator", 3: "Hotine_Oblique_Mercator", 4: "Laborde_Oblique_Mercator", 7: "Mercator",
	8: "Lambert_Conformal_Conic", 9: "Lambert_Conformal_Conic", 10: "Lambert_Azimuthal_Equal_Area", 11: "Albers",
	12: "Azimuthal_Equidistant", 13: "Equidistant_Conic", 14: "Stereographic", 15: "Polar_Stereographic",
	16: "Oblique_Stereographic", 17: "Equirectangular", 18: "Cassini", 19: "Gnomonic", 20: "Miller_Cylindrical",
	21: "Orthographic", 22: "Polyconic", 23: "Robinson", 24: "Sinusoidal", 25: "VanDerGrinten", 26: "New_Zealand_Map_Grid",
	27: "Transverse_Mercator_South_Orientated", 28: "Cylindrical_Equal_Area", 9815: "Hotine_Oblique_Mercator_Azimuth_Center",
}

// geoKeys are what a GeoTIFF says of its coordinate system.
type geoKeys struct {
	numbers map[geoKey]float64
	texts   map[geoKey]string
}

func readGeoKeys(d *directory) geoKeys {
	keys := geoKeys{map[geoKey]float64{}, map[geoKey]string{}}
	entries, doubles, text := d.integers(tagGeoKeys), d.doubles(tagGeoDoubles), d.text(tagGeoText)
	for i := 4; i+4 <= len(entries); i += 4 {
		key, location, count, value := geoKey(entries[i]), tag(entries[i+1]), entries[i+2], entries[i+3]
		switch {
		case location == 0:
			keys.numbers[key] = float64(value)
		case location == tagGeoKeys && value < uint64(len(entries)):
			keys.numbers[key] = float64(entries[value])
		case location == tagGeoDoubles && value < uint64(len(doubles)):
			keys.numbers[key] = doubles[value]
		case location == tagGeoText && value < uint64(len(text)):
			keys.texts[key] = strings.TrimRight(text[value:][:min(count, uint64(len(text))-value)], "|\x00")
		}
	}
	return keys
}

// getCode returns 0 for a key that is absent or user-defined.
func (k geoKeys) getCode(key geoKey) int {
	if value := k.numbers[key]; value > 0 && value < 1e6 && value != userDefined {
		return int(value)
	}
	return 0
}

// ArcGIS, ERDAS Imagine and GDAL put "field = value" items in a citation, separated by "|" or newlines.
var (
	citationNamePattern = regexp.MustCompile(`(?:[PG]CS|Projection) Name = ([^|\n]+)`)
	citationUnitPattern = regexp.MustCompile(`(?m)(?:^|\|)L?Units = ([^|\n]+)`)
)

// newDefinition returns nil if the file has no keys.
func (k geoKeys) newDefinition() *mapframe.Definition {
	if len(k.numbers) == 0 {
		return nil
	}
	definition := k.readHorizontalSystem()
	for _, key := range []geoKey{keyProjectedCitation, keyCitation, keyGeographicCitation} {
		// ArcGIS stores the WKT of a system that the keys cannot express.
		if _, wkt, found := strings.Cut(k.texts[key], "ESRI PE String = "); found {
			parsed, err := mapframe.ParseDefinition(wkt)
			if err == nil && (parsed.IsProjected || !definition.IsProjected) {
				parsed.Code = cmp.Or(definition.Code, parsed.Code)
				definition = parsed
				break
			}
		}
	}
	definition.VerticalName = cmp.Or(k.texts[keyVerticalCitation], definition.VerticalName)
	definition.VerticalUnit = cmp.Or(mapframe.FindUnitByCode(k.getCode(keyVerticalUnit)), definition.VerticalUnit)
	// The lower codes are ellipsoids, datums and 3D geographic systems, which imply no unit.
	const firstVerticalSystemCode, egm2008HeightCode = 5193, 3855
	if code := k.getCode(keyVerticalSystem); code >= firstVerticalSystemCode || code == egm2008HeightCode {
		definition.VerticalCode = code
	}
	return definition
}

func (k geoKeys) readHorizontalSystem() *mapframe.Definition {
	d := &mapframe.Definition{
		GeographicCode: k.getCode(keyGeographicSystem),
		DatumName:      k.texts[keyGeographicCitation],
		SemiMajorAxis:  k.numbers[keySemiMajorAxis],
		IsSphere:       k.numbers[keyInverseFlattening] == 0 && cmp.Or(k.numbers[keySemiMinorAxis], k.numbers[keySemiMajorAxis]) == k.numbers[keySemiMajorAxis],
	}
	// A datum in this range has the code of its geographic system plus 2000.
	if datum := k.getCode(keyDatum); d.GeographicCode == 0 && datum > 6120 && datum < 6765 {
		d.GeographicCode = datum - 2000
	}
	citation := cmp.Or(k.texts[keyCitation], k.texts[keyProjectedCitation], k.texts[keyGeographicCitation])
	name, _, _ := strings.Cut(citation, "|")
	if match := citationNamePattern.FindStringSubmatch(citation); match != nil {
		name = match[1]
	}
	d.Name, d.VerticalName, _ = strings.Cut(strings.Join(strings.Fields(name), " "), " + ")

	modelType := k.getCode(keyModelType)
	d.IsProjected = modelType == projectedModel || modelType == 0 && k.getCode(keyProjectedSystem)+k.getCode(keyConversion)+k.getCode(keyMethod) != 0
	d.IsGeographic = modelType == geographicModel || modelType == 0 && d.GeographicCode != 0 && k.numbers[keyProjectedSystem] == 0 && !d.IsProjected
	if d.IsGeographic {
		degreesByUnitCode := map[int]float64{9101: 180 / math.Pi, 9103: 1.0 / 60, 9104: 1.0 / 3600, 9105: 0.9, 9106: 0.9}
		d.Unit = degreesByUnitCode[k.getCode(keyAngularUnit)]
		if k.numbers[keyAngularUnit] == userDefined {
			d.Unit = k.numbers[keyAngularUnitSize] * 180 / math.Pi
		}
		return d
	}
	d.Code = k.getCode(keyProjectedSystem)
	d.ConversionCode = k.getCode(keyConversion)
	if method := k.getCode(keyMethod); method != 0 {
		d.Method = cmp.Or(methodNames[method], fmt.Sprint("method ", method))
	}
	for _, key := range slices.Sorted(maps.Keys(parameterNames)) {
		d.SetParameter(parameterNames[key], k.numbers[key])
	}
	d.Unit = cmp.Or(mapframe.FindUnitByCode(k.getCode(keyLinearUnit)), k.numbers[keyLinearUnitSize])
	if match := citationUnitPattern.FindStringSubmatch(k.texts[keyProjectedCitation] + "|" + k.texts[keyCitation]); match != nil {
		d.UnitName = match[1]
	}
	if code := k.getCode(keyLinearUnit); code != 0 {
		d.UnitField = fmt.Sprintf("ProjLinearUnitsGeoKey = %d", code)
	}
	return d
}
