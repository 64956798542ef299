package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/overland-engine/overland/assets"
)

// rowParser turns records into rows.
type rowParser struct {
	head  *header
	table Table
	// spellings and names give the index of a model by the way that it is written, and normalised.
	spellings, names map[string]int
	convention       convention
	// pending has what is known of each row until the whole table has been seen.
	pending   []pendingRow
	extraText strings.Builder
}

type pendingRow struct {
	doubtful [numberColumns]marks
	hasID    bool
}

func newRowParser(head *header, expectedRows int) *rowParser {
	return &rowParser{
		head: head, spellings: map[string]int{}, names: map[string]int{},
		table:   Table{Rows: make([]Row, 0, expectedRows), Extra: assets.Properties{Names: head.extra}, LonLat: head.lonLat},
		pending: make([]pendingRow, 0, expectedRows),
	}
}

// number returns the field that a column fills.
func (r *Row) number(c column) *float64 {
	return [...]*float64{&r.Position[0], &r.Position[1], &r.Position[2], &r.Position[1], &r.Yaw, &r.Pitch, &r.Roll, &r.Scale}[c]
}

func (p *rowParser) add(record []string, line int) (err error) {
	if p.isFiller(record) {
		return nil
	}
	if named := len(p.head.names); len(record) > named && !isBlank(record[named:]) {
		return fmt.Errorf("the row has %d fields and the header has %d; put quotes round any field that holds %q",
			len(record), named, p.head.separator)
	}
	row := Row{Line: int32(line), index: int32(len(p.table.Rows)), OnGround: isUnset(p.head.field(record, columnY)), Scale: 1}
	if row.Model, err = p.model(p.head.field(record, columnModel)); err != nil {
		return err
	}
	var pending pendingRow
	for c := range numberColumns {
		text := p.head.field(record, c)
		if c != columnX && c != columnZ && isUnset(text) || c == columnLift && !row.OnGround {
			continue
		}
		n, ok := parseNumber(text)
		limit, isCoordinate := p.head.limit(c)
		if isCoordinate && n.doubtful != 0 { // Degrees have no thousands.
			n.decimal, n.doubtful = n.doubtful, 0
		}
		switch {
		case !ok:
			return fmt.Errorf("%s is %q; the value must be a number, such as -12.5", p.head.name(c), text)
		case math.Abs(n.value) > limit:
			return fmt.Errorf("%s is %q, and the limit is %g", p.head.name(c), text, limit)
		case c == columnScale && n.value <= 0:
			return fmt.Errorf("scale is %q; the value must be above 0, or empty for 1", text)
		}
		*row.number(c), pending.doubtful[c] = n.value, n.doubtful
		p.convention.note(n, text, line)
	}
	if text := p.head.field(record, columnID); !isUnset(text) {
		if err := checkID(text); err != nil {
			return err
		}
		row.ID, pending.hasID = ID(text), true
	}
	for _, place := range p.head.extraPlaces {
		p.extraText.WriteString(fieldAt(record, place))
		p.table.Extra.Ends = append(p.table.Extra.Ends, uint32(p.extraText.Len()))
	}
	p.table.Rows, p.pending = append(p.table.Rows, row), append(p.pending, pending)
	return nil
}

// isFiller reports a record that places nothing: a blank row, a comment, a total, or the header again.
func (p *rowParser) isFiller(record []string) bool {
	isComment := strings.HasPrefix(trim(record[0]), "#") &&
		(p.head.places[columnModel] == 0 || len(record) < len(p.head.names) && p.head.field(record, columnZ) == "")
	// A model's file has an extension, and these words have none.
	if model := p.head.field(record, columnModel); !strings.Contains(model, ".") {
		switch columnName(strings.TrimSuffix(model, ":")) {
		case "model", "total", "totals", "subtotal", "grand total", "sum":
			return true
		}
	}
	return isComment || isBlank(record)
}

// isBlank takes in the end-of-file mark that some Windows programs still write.
func isBlank(fields []string) bool {
	return !slices.ContainsFunc(fields, func(field string) bool { return trim(field) != "" && field != "\x1a" })
}

// isUnset knows how databases and statistics packages write an empty value.
func isUnset(text string) bool {
	switch text {
	case "", "-", "NA", "N/A", "n/a", "NULL", "null", "None", `\N`:
		return true
	}
	return false
}

func (p *rowParser) model(text string) (int, error) {
	if index, known := p.spellings[text]; known {
		return index, nil
	}
	if text == "" {
		return 0, errors.New("the model field is empty")
	}
	if err := checkText("model", text); err != nil {
		return 0, err
	}
	path, name := strings.ReplaceAll(text, `\`, "/"), assets.NormalisePath(text)
	index, known := p.names[name]
	if !known {
		index = len(p.table.Models)
		p.table.Models = append(p.table.Models, path)
	}
	// The least spelling is kept, so that the order of the rows makes no difference.
	p.table.Models[index] = min(p.table.Models[index], path)
	p.spellings[text], p.names[name] = index, index
	return index, nil
}

func checkText(what, text string) error {
	switch {
	case strings.ContainsRune(text, utf8.RuneError):
		return fmt.Errorf("the %s %q is not valid UTF-8; save the table as \"CSV UTF-8\"", what, text)
	case strings.ContainsFunc(text, unicode.IsControl):
		return fmt.Errorf("the %s %q holds a line break or another control character", what, text)
	}
	return nil
}

// finish settles what needs the whole table: doubtful numbers, and then ids.
func (p *rowParser) finish() (*Table, error) {
	thousands, err := p.convention.thousands(p.head.separator)
	if err != nil {
		return nil, err
	}
	for i, pending := range p.pending {
		for c, mark := range pending.doubtful {
			if mark != 0 && mark == thousands {
				value := p.table.Rows[i].number(column(c))
				*value = math.Round(*value * 1000)
			}
		}
	}
	if err := p.table.assignIDs(func(row int) bool { return p.pending[row].hasID }); err != nil {
		return nil, err
	}
	p.table.Extra.Text = p.extraText.String()
	return &p.table, nil
}
