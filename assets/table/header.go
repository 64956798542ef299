package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// maxTitleLines is the most lines that may stand above the header.
const maxTitleLines = 100

// MaxExtraColumns is the most columns that a table may have besides a placement's own.
const MaxExtraColumns = 256

// column is one of the things that a row can say. The numbers come first.
type column int

const (
	columnX column = iota
	columnY
	columnZ
	columnLift
	columnYaw
	columnPitch
	columnRoll
	columnScale
	columnModel
	columnID
	columnCount

	numberColumns = columnModel
)

func (c column) String() string {
	return [...]string{"x", "y", "z", "lift", "yaw", "pitch", "roll", "scale", "model", "id"}[c]
}

// header says where each column is.
type header struct {
	line      int
	separator rune
	// names are in lower case, without units.
	names []string
	// places has the index of each column's field, or -1.
	places [columnCount]int
	// lonLat says that the places of x and z are those of a longitude and a latitude.
	lonLat bool
	// extra names the other columns, and extraPlaces has their indices.
	extra       []string
	extraPlaces []int
}

// findHeader returns the first line that names the columns that a table needs, and the text below it.
func findHeader(text []byte) (*header, []byte, error) {
	var nearest *header
	for line := 1; line <= maxTitleLines+1 && len(text) > 0; line++ {
		var first []byte
		first, text, _ = bytes.Cut(text, []byte("\n"))
		for _, separator := range ",;\t|" {
			fields, _ := newReader(first, separator).Read()
			h := newHeader(fields, line, separator)
			if len(h.missing()) == 0 {
				return h, text, h.checkLayout()
			}
			if nearest == nil || len(h.missing()) < len(nearest.missing()) {
				nearest = h
			}
		}
	}
	return nil, nil, nearest.explain()
}

func newHeader(fields []string, line int, separator rune) *header {
	h := &header{line: line, separator: separator}
	for _, field := range fields {
		h.names = append(h.names, columnName(field))
	}
	for c := range columnCount {
		h.places[c] = slices.Index(h.names, c.String())
	}
	if h.places[columnX] < 0 || h.places[columnZ] < 0 {
		lon, lat := h.find("lon", "lng", "long", "longitude"), h.find("lat", "latitude")
		if h.lonLat = lon >= 0 && lat >= 0; h.lonLat {
			h.places[columnX], h.places[columnZ] = lon, lat
		}
	}
	for i, field := range fields {
		if h.names[i] != "" && !slices.Contains(h.places[:], i) {
			h.extra, h.extraPlaces = append(h.extra, strings.Clone(trim(field))), append(h.extraPlaces, i)
		}
	}
	return h
}

func (h *header) find(spellings ...string) int {
	return slices.IndexFunc(h.names, func(name string) bool { return slices.Contains(spellings, name) })
}

// name returns what the table calls one of its columns.
func (h *header) name(c column) string { return h.names[h.places[c]] }

// limit returns the greatest number that a column may hold, either side of 0.
func (h *header) limit(c column) (limit float64, isCoordinate bool) {
	switch {
	case h.lonLat && c == columnX:
		return 360, true
	case h.lonLat && c == columnZ:
		return 90, true
	}
	return largest, false
}

// checkLayout refuses a header that could be read in two ways, or that would take too much to hold.
func (h *header) checkLayout() error {
	switch {
	case h.lonLat && slices.Contains(h.names, "x") && h.places[columnY] >= 0:
		return fmt.Errorf("row %d: beside lon and lat, x and y look like map coordinates, but y is a height; rename or remove them", h.line)
	case len(h.extra) > MaxExtraColumns:
		return fmt.Errorf("row %d: the header has %d extra columns, and the limit is %d; remove some", h.line, len(h.extra), MaxExtraColumns)
	}
	return h.checkRepeats()
}

// columnName drops a comment mark, and a unit that is the one we use. Any other unit stays, so the
// column is not taken for ours.
func columnName(field string) string {
	name := strings.ToLower(trim(strings.TrimPrefix(trim(field), "#")))
	if at := strings.IndexAny(name, "(["); at > 0 {
		switch trim(strings.TrimRight(name[at+1:], ")]")) {
		case "m", "metres", "meters", "°", "deg", "degrees":
			return trim(name[:at])
		}
	}
	return name
}

// trim removes spaces, and the invisible characters that come with pasted text.
func trim(field string) string {
	return strings.TrimFunc(field, func(r rune) bool { return unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) })
}

func (h *header) missing() []string {
	var names []string
	for _, c := range []column{columnModel, columnX, columnZ} {
		if h.places[c] < 0 {
			names = append(names, c.String())
		}
	}
	return names
}

func (h *header) checkRepeats() error {
	for c, place := range h.places {
		if place >= 0 && slices.Contains(h.names[place+1:], h.names[place]) {
			return fmt.Errorf("row %d: two columns are named %v; rename one", h.line, h.name(column(c)))
		}
	}
	return nil
}

var errNoColumn = errors.New("has no column")

var errNoHeader = fmt.Errorf(`no header row with the columns "model", "x" and "z", separated by commas, semicolons or tabs, in the first %d lines`, maxTitleLines)

// explain says why the line that came nearest is not a header.
func (h *header) explain() error {
	if h == nil || len(h.missing()) == 3 {
		return errNoHeader
	}
	return fmt.Errorf("row %d: the header %w %s; a table needs model, x (east) and z (south), or lon and lat for those two, while y is height",
		h.line, errNoColumn, strings.Join(h.missing(), " or "))
}

// field returns a record's text for a column, which is empty if it has none.
func (h *header) field(record []string, c column) string {
	return fieldAt(record, h.places[c])
}

func fieldAt(record []string, place int) string {
	if place >= 0 && place < len(record) {
		return trim(record[place])
	}
	return ""
}
