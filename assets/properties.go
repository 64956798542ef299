package assets

import (
	"errors"
	"slices"
	"strings"
	"unsafe"
)

// Properties are text that a cell's placements carry for the game, such as a table's extra columns.
// The zero value has none.
type Properties struct {
	Names []string
	// Text is all the values run together: placement by placement, and for each in the order of Names.
	Text string
	// Ends has where in Text each value ends.
	Ends []uint32
}

// Property returns a placement's value for a name in any letter case. Placement is an index into
// Placements. It reports false if there is no such placement or name, or if the value is empty.
//
// It does not allocate. The value shares the cell's memory: clone it to keep it for long.
func (c *Cell) Property(placement int, name string) (value string, ok bool) {
	column := slices.IndexFunc(c.Properties.Names, func(each string) bool { return strings.EqualFold(each, name) })
	if column < 0 || placement < 0 || placement >= len(c.Placements) {
		return "", false
	}
	value = c.Properties.Value(placement, column)
	return value, value != ""
}

// Value returns a placement's value for Names[column]. It panics if there is no such value.
func (p *Properties) Value(placement, column int) string {
	at, start := placement*len(p.Names)+column, uint32(0)
	if at > 0 {
		start = p.Ends[at-1]
	}
	return p.Text[start:p.Ends[at]]
}

func (p *Properties) bytes() int {
	total := len(p.Text) + len(p.Ends)*int(unsafe.Sizeof(uint32(0)))
	for _, name := range p.Names {
		total += int(unsafe.Sizeof(name)) + len(name)
	}
	return total
}

func (p *Properties) validate(placements int) error {
	end := 0
	if len(p.Ends) > 0 {
		end = int(p.Ends[len(p.Ends)-1])
	}
	if len(p.Ends) != placements*len(p.Names) || end != len(p.Text) || !slices.IsSorted(p.Ends) {
		return errors.New("the cell's properties do not have one value for each placement and name")
	}
	return nil
}
