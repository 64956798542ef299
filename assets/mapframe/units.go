package mapframe

import (
	"strconv"
	"strings"
	"unicode"
)

// Lengths in metres.
const (
	foot         = 0.3048
	usSurveyFoot = 1200.0 / 3937
)

// codeSet is a list of EPSG codes and inclusive ranges of codes, such as "2222-2224 2251".
type codeSet string

func (s codeSet) contains(code int) bool {
	for item := range strings.FieldsSeq(string(s)) {
		firstText, lastText, _ := strings.Cut(item, "-")
		first, _ := strconv.Atoi(firstText)
		last, _ := strconv.Atoi(lastText)
		if code >= first && code <= max(first, last) {
			return true
		}
	}
	return false
}

// FindUnitByCode returns the metres in the linear unit with an EPSG code, or 0 if the code is unknown.
func FindUnitByCode(code int) float64 { return metresByUnitCode[code] }

// findSystemUnit returns the metres in the unit of a projected or vertical system, or 0 if that is
// unknown. For a code newer than the table, it uses the suffix that EPSG puts on the system's name.
func findSystemUnit(codesByUnit map[int]codeSet, systemCode int, systemName string) float64 {
	for unitCode, codes := range codesByUnit {
		if codes.contains(systemCode) {
			return metresByUnitCode[unitCode]
		}
	}
	_, suffix, _ := strings.CutLast(systemName, " (")
	return findUnitByName(suffix)
}

// findUnitByName returns the metres in a unit, or 0 if name is unknown. Qualifiers may follow the
// unit, as in "metres above sea level".
func findUnitByName(name string) float64 {
	words := strings.FieldsFunc(strings.ToLower(name), isSeparator)
	for wordCount := len(words); wordCount > 0; wordCount-- {
		switch strings.Join(words[:wordCount], "") {
		case "m", "metre", "metres", "meter", "meters", "masl":
			return 1
		case "km", "kilometre", "kilometres", "kilometer", "kilometers":
			return 1000
		case "dm", "decimetre", "decimetres", "decimeter", "decimeters":
			return 0.1
		case "cm", "centimetre", "centimetres", "centimeter", "centimeters":
			return 0.01
		case "mm", "millimetre", "millimetres", "millimeter", "millimeters":
			return 0.001
		case "ft", "foot", "feet", "internationalfoot", "internationalfeet", "intlfeet":
			return foot
		case "ussurveyfoot", "ussurveyfeet", "surveyfoot", "surveyfeet", "usft", "usfoot", "usfeet", "ftus", "footus", "feetus":
			return usSurveyFoot
		case "inch", "inches":
			return foot / 12
		case "yd", "yard", "yards":
			return 3 * foot
		case "fathom", "fathoms":
			return 6 * foot
		}
	}
	return 0
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// normalizeName returns the letters and digits of name in lower case, so that EPSG's and ESRI's
// spellings compare equal.
func normalizeName(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), isSeparator), "")
}

func containsAny(text string, substrings ...string) bool {
	for _, substring := range substrings {
		if strings.Contains(text, substring) {
			return true
		}
	}
	return false
}
