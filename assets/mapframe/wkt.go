package mapframe

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// wktNode is KEYWORD[values and children], or the empty node that stands for an absent one.
type wktNode struct {
	keyword  string
	values   []string
	children []wktNode
}

// wktTokenPattern matches a quoted string, a keyword with its opening bracket, a closing bracket, or a bare value.
var wktTokenPattern = regexp.MustCompile(`"(?:[^"]|"")*"|\w+\s*[\[(]|[\])]|[^\s,"\[\]()]+`)

// parseWKT returns a node whose children are the top-level nodes. ESRI lists a vertical system after
// the horizontal one.
func parseWKT(text string) (wktNode, error) {
	const maxDepth = 32
	stack := []wktNode{{}}
	for _, token := range wktTokenPattern.FindAllString(text, -1) {
		top := &stack[len(stack)-1]
		switch last := token[len(token)-1]; {
		case last == '[' || last == '(':
			if len(stack) == maxDepth {
				return wktNode{}, fmt.Errorf("the WKT is nested more than %d levels deep", maxDepth)
			}
			stack = append(stack, wktNode{keyword: strings.ToUpper(strings.TrimSpace(token[:len(token)-1]))})
		case last != ']' && last != ')':
			top.values = append(top.values, strings.Trim(token, `"`))
		case len(stack) > 1:
			stack = stack[:len(stack)-1]
			parent := &stack[len(stack)-1]
			parent.children = append(parent.children, *top)
		}
	}
	if len(stack) > 1 {
		return wktNode{}, errors.New("the WKT has an unclosed bracket")
	}
	return stack[0], nil
}

func (n wktNode) findChild(keywords ...string) wktNode {
	for _, child := range n.children {
		if slices.Contains(keywords, child.keyword) {
			return child
		}
	}
	return wktNode{}
}

// findDescendant searches depth-first. It skips the target system and transformation of a BOUNDCRS.
func (n wktNode) findDescendant(keywords ...string) wktNode {
	for _, child := range n.children {
		if slices.Contains(keywords, child.keyword) {
			return child
		}
		if child.keyword == "TARGETCRS" || child.keyword == "ABRIDGEDTRANSFORMATION" {
			continue
		}
		if found := child.findDescendant(keywords...); found.keyword != "" {
			return found
		}
	}
	return wktNode{}
}

func (n wktNode) getText(index int) string {
	if index >= len(n.values) {
		return ""
	}
	return n.values[index]
}

func (n wktNode) getNumber(index int) float64 {
	number, _ := strconv.ParseFloat(n.getText(index), 64)
	return number
}

func (n wktNode) getCode() int {
	identifier := n.findChild("AUTHORITY", "ID")
	return parseAuthorityCode(identifier.getText(0), identifier.getText(1))
}

// parseAuthorityCode returns 0 unless code is an EPSG code, or ESRI's code for Web Mercator.
func parseAuthorityCode(authority, code string) int {
	number, _ := strconv.Atoi(code)
	if strings.EqualFold(authority, "EPSG") || number == 102100 || number == 102113 || number == 900913 {
		return max(number, 0)
	}
	return 0
}

// getUnit returns metres or radians. WKT2 may put the unit inside each axis.
func (n wktNode) getUnit() float64 {
	keywords := []string{"UNIT", "LENGTHUNIT", "ANGLEUNIT"}
	return cmp.Or(n.findChild(keywords...).getNumber(1), n.findChild("AXIS").findChild(keywords...).getNumber(1))
}

var authorityCodePattern = regexp.MustCompile(`(?i)^(?:urn:ogc:def:crs:|\+init=)?(EPSG|ESRI):(?:[\d.]*:)?(\d+)(?:\+(\d+))?$`)

// ParseDefinition parses WKT1, ESRI WKT, WKT2, "EPSG:code", or the keyword format of ArcInfo's .prj files.
func ParseDefinition(text string) (*Definition, error) {
	text = strings.TrimSpace(text)
	if match := authorityCodePattern.FindStringSubmatch(text); match != nil {
		return &Definition{Code: parseAuthorityCode(match[1], match[2]), IsProjected: true, VerticalCode: parseAuthorityCode(match[1], match[3])}, nil
	}
	if isArcInfoDefinition(text) {
		return parseArcInfoDefinition(text), nil
	}
	root, err := parseWKT(text)
	if err != nil {
		return nil, err
	}
	projected := root.findDescendant("PROJCS", "PROJCRS", "PROJECTEDCRS")
	geographic := root.findDescendant("GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS", "BASEGEOGCRS", "BASEGEODCRS")
	vertical := root.findDescendant("VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS")
	datum := geographic.findChild("DATUM", "GEODETICDATUM", "ENSEMBLE", "TRF")
	ellipsoid := datum.findChild("SPHEROID", "ELLIPSOID")
	definition := &Definition{
		GeographicCode: geographic.getCode(),
		DatumName:      strings.TrimSpace(geographic.getText(0) + " " + datum.getText(0)),
		SemiMajorAxis:  ellipsoid.getNumber(1) * cmp.Or(ellipsoid.getUnit(), 1),
		IsSphere:       ellipsoid.getNumber(2) == 0,
		VerticalName:   vertical.getText(0),
		VerticalCode:   vertical.getCode(),
		VerticalUnit:   vertical.getUnit(),
	}
	horizontal := root.findDescendant("LOCAL_CS", "ENGCRS", "ENGINEERINGCRS")
	switch {
	case projected.keyword != "":
		horizontal = projected
		definition.IsProjected = true
		definition.readProjection(projected)
	case geographic.keyword != "":
		horizontal = geographic
		definition.IsGeographic = true
	case horizontal.keyword == "" && vertical.keyword == "":
		return nil, fmt.Errorf("%.40q is not WKT or an EPSG code for a projected, geographic or local coordinate system", text)
	}
	definition.Name = horizontal.getText(0)
	definition.Code = horizontal.getCode()
	definition.Unit = horizontal.getUnit()
	if definition.IsGeographic {
		definition.Unit *= 180 / math.Pi
	}
	return definition, nil
}

func (d *Definition) readProjection(projected wktNode) {
	conversion := projected.findChild("CONVERSION")
	if conversion.keyword == "" {
		conversion = projected
	}
	d.Method = conversion.findChild("PROJECTION", "METHOD").getText(0)
	for _, parameter := range conversion.children {
		if parameter.keyword == "PARAMETER" {
			d.SetParameter(parameter.getText(0), parameter.getNumber(1))
		}
	}
	// GDAL's WKT1 for Web Mercator has the WGS 84 ellipsoid, and the sphere only in an extension.
	if strings.Contains(projected.findChild("EXTENSION").getText(1), "+a=6378137 +b=6378137") {
		d.IsSphere = true
	}
}

func isArcInfoDefinition(text string) bool {
	return strings.HasPrefix(strings.ToLower(text), "projection")
}

// parseArcInfoDefinition parses lines such as "Projection UTM", "Zone 32" and "Units METERS".
func parseArcInfoDefinition(text string) *Definition {
	fields := map[string]string{}
	for line := range strings.Lines(strings.ToUpper(text)) {
		if words := strings.Fields(line); len(words) > 1 {
			fields[words[0]] = words[1]
		}
	}
	definition := &Definition{
		Name:         strings.Join(strings.Fields(fields["PROJECTION"]+" "+fields["ZONE"]+fields["FIPSZONE"]+" "+fields["DATUM"]), " "),
		DatumName:    cmp.Or(fields["DATUM"], fields["SPHEROID"]),
		IsGeographic: fields["PROJECTION"] == "GEOGRAPHIC",
		VerticalUnit: findUnitByName(fields["ZUNITS"]),
	}
	if definition.IsGeographic {
		definition.Unit = map[string]float64{"DM": 1.0 / 60, "DS": 1.0 / 3600, "RADIANS": 180 / math.Pi}[fields["UNITS"]]
		return definition
	}
	definition.IsProjected = true
	definition.UnitName = strings.Replace(fields["UNITS"], "FEET", "US survey feet", 1)
	if zone, _ := strconv.Atoi(fields["ZONE"]); fields["PROJECTION"] == "UTM" && zone != 0 {
		yShift, _ := strconv.ParseFloat(fields["YSHIFT"], 64)
		definition.ConversionCode = getWGS84UTMCode(max(zone, -zone), zone < 0 || yShift == 10e6) - utmCodeMinusConversionCode
	} else {
		definition.Method = strings.Join(strings.Fields(text), " ")
	}
	return definition
}
