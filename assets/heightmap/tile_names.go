package heightmap

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const patternAdvice = `set terrain.source to a pattern such as "height_x{x}_y{y}.png"`

var (
	// A hyphen before a number is a minus sign or a separator, which only the set of names can tell.
	numberPattern = regexp.MustCompile(`-*\d+`)
	columnLabel   = regexp.MustCompile(`(x|col|column|(^|[^a-z])c)[_ =]?$`)
	rowLabel      = regexp.MustCompile(`(y|z|row|(^|[^a-z])r)[_ =]?$`)
)

// nameField is one of the numbers that every name of a tiled export has.
type nameField struct {
	// label is the text before the number, in lower case.
	label string
	// values has the number in each name.
	values []int
}

func (f nameField) isConstant() bool { return slices.Min(f.values) == slices.Max(f.values) }

// parseTileIndices returns the column and row in each of paths, such as "tile_x0_y1.png". If the numbers
// have no labels, as in "tile_0_1.png", hasLabels is false and the axes may have to be swapped.
func parseTileIndices(paths []string) (indices []image.Point, hasLabels bool, err error) {
	fields, err := parseNameFields(paths)
	if err != nil {
		return nil, false, err
	}
	var varying []nameField
	columnField, rowField := -1, -1
	for i, field := range fields {
		if !field.isConstant() {
			varying = append(varying, field)
		}
		if columnLabel.MatchString(field.label) && (columnField < 0 || fields[columnField].isConstant()) {
			columnField = i
		}
		if rowLabel.MatchString(field.label) && (rowField < 0 || fields[rowField].isConstant()) {
			rowField = i
		}
	}
	hasLabels = columnField >= 0 && rowField >= 0
	for i, field := range fields {
		hasLabels = hasLabels && (i == columnField || i == rowField || field.isConstant())
	}
	switch {
	case hasLabels:
		varying = []nameField{fields[columnField], fields[rowField]}
	case len(varying) == 1:
		varying = append(varying, nameField{values: make([]int, len(paths))})
	case len(varying) != 2:
		return nil, false, fmt.Errorf("%s: the files have no coordinates, and their names differ in %d numbers, expected a column and a row; %s", Name(paths), len(varying), patternAdvice)
	}
	pathsByIndex := map[image.Point]string{}
	for i, path := range paths {
		index := image.Pt(varying[0].values[i], varying[1].values[i])
		if other, isTaken := pathsByIndex[index]; isTaken {
			return nil, false, fmt.Errorf("%s: %s also has the indices %d and %d; remove one of the files from terrain.source", path, other, index.X, index.Y)
		}
		pathsByIndex[index] = path
		indices = append(indices, index)
	}
	return indices, hasLabels, nil
}

// parseNameFields requires that paths differ in nothing but numbers and letter case.
func parseNameFields(paths []string) ([]nameField, error) {
	labels := numberPattern.Split(strings.ToLower(paths[0]), -1)
	numbers := make([][]string, len(labels)-1)
	for _, path := range paths {
		if !slices.Equal(numberPattern.Split(strings.ToLower(path), -1), labels) {
			return nil, fmt.Errorf("%s: the file has no coordinates, and the name differs from %s in more than a column and a row number; %s", paths[0], path, patternAdvice)
		}
		for i, number := range numberPattern.FindAllString(path, -1) {
			numbers[i] = append(numbers[i], number)
		}
	}
	fields := make([]nameField, len(numbers))
	for i := range fields {
		fields[i] = nameField{label: labels[i], values: parseSignedNumbers(numbers[i])}
	}
	return fields, nil
}

// parseSignedNumbers takes the hyphens that all numbers have as separators, and any further one as a minus sign.
func parseSignedNumbers(numbers []string) []int {
	values, hyphenCounts := make([]int, len(numbers)), make([]int, len(numbers))
	for i, number := range numbers {
		digits := strings.TrimLeft(number, "-")
		value, _ := strconv.ParseInt(digits, 10, 30) // An overflow saturates, and fails the size limit.
		values[i], hyphenCounts[i] = int(value), len(number)-len(digits)
	}
	separatorCount := slices.Min(hyphenCounts)
	for i := range values {
		if hyphenCounts[i] > separatorCount {
			values[i] = -values[i]
		}
	}
	return values
}
