package table

import (
	"slices"
	"strings"

	"github.com/overland-engine/overland/assets"
)

// properties returns the extra columns of a cell's rows, without those that are empty in all of them.
func (c *Cells) properties(rows []filed) (p assets.Properties) {
	var columns []int
	for column, name := range c.extra.Names {
		if slices.ContainsFunc(rows, func(each filed) bool { return c.extra.Value(int(each.row.index), column) != "" }) {
			columns, p.Names = append(columns, column), append(p.Names, name)
		}
	}
	var text strings.Builder
	for _, each := range rows {
		for _, column := range columns {
			text.WriteString(c.extra.Value(int(each.row.index), column))
			p.Ends = append(p.Ends, uint32(text.Len()))
		}
	}
	p.Text = text.String()
	return p
}
