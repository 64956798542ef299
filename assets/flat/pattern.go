package flat

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/overland-engine/overland/internal/fileerror"
)

// IsPattern reports whether a source names a grid of chunks, and not one file or a pyramid of tiles.
func IsPattern(source string) bool {
	return (strings.Contains(source, "{x}") || strings.Contains(source, "{y}")) && !strings.Contains(source, "{z}")
}

// Find returns the file of each column and row, for a pattern such as "chunks/{x}_{y}.png" or
// "map/{y}/{x}.png". The numbers may be negative, and padded with zeros. Letter case is ignored in the
// components that have a number.
func Find(files fs.FS, pattern string) (map[image.Point]string, error) {
	if strings.Count(pattern, "{x}") != 1 || strings.Count(pattern, "{y}") != 1 || strings.Contains(pattern, "{x}{y}") || strings.Contains(pattern, "{y}{x}") {
		return nil, fmt.Errorf("%s: a grid's pattern needs {x} and {y} once each, with something between them, as in {x}_{y}.png", pattern)
	}
	pattern = path.Clean(pattern)
	escapeGlob := strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, `\`, `\\`)
	components := strings.Split(pattern, "/")
	for i, component := range components {
		components[i] = escapeGlob.Replace(component)
		if strings.Contains(component, "{x}") || strings.Contains(component, "{y}") {
			components[i] = "*"
		}
	}
	names, err := fs.Glob(files, strings.Join(components, "/"))
	if err != nil {
		return nil, fileerror.Name(pattern, err)
	}
	numbers := strings.NewReplacer(`\{x\}`, `(?P<x>-?\d+)`, `\{y\}`, `(?P<y>-?\d+)`)
	matcher, err := regexp.Compile("(?i)^" + numbers.Replace(regexp.QuoteMeta(pattern)) + "$")
	if err != nil {
		return nil, fmt.Errorf("%q: a grid's pattern must be UTF-8", pattern)
	}
	found := map[image.Point]string{}
	for _, name := range names {
		match := matcher.FindStringSubmatch(name)
		if match == nil {
			continue
		}
		column, columnErr := strconv.ParseInt(match[matcher.SubexpIndex("x")], 10, 32)
		row, rowErr := strconv.ParseInt(match[matcher.SubexpIndex("y")], 10, 32)
		if errors.Join(columnErr, rowErr) != nil {
			return nil, tooFar(name)
		}
		index := image.Pt(int(column), int(row))
		if other, taken := found[index]; taken {
			return nil, fmt.Errorf("%s: %s is also column %d, row %d; remove one", name, other, column, row)
		}
		found[index] = name
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s: no file has such a name; the file at column -1, row 2 would be %s", pattern, strings.NewReplacer("{x}", "-1", "{y}", "2").Replace(pattern))
	}
	return found, nil
}

func tooFar(name string) error {
	return fmt.Errorf("%s: the file lies over %d pixels from the origin; number the files by column and row, not by pixel", name, Reach)
}
