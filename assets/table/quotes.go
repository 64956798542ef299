package table

import (
	"fmt"
	"slices"
	"strings"
)

// checkMergedRows returns an error if a quoted field of a record has absorbed other rows, which happens
// when two unrelated fields each contain one quote. text is the record as it is in the file.
func (p *rowParser) checkMergedRows(record []string, text []byte) error {
	if !slices.ContainsFunc(record, func(field string) bool { return strings.Contains(field, "\n") }) {
		return nil
	}
	rowCount := 0
	for line := range strings.Lines(string(text)) {
		// The first form keeps the other quoted fields of the line whole; the second splits the field with the stray quote.
		reader := newReader([]byte(line), p.head.separator)
		reader.LazyQuotes = true
		fields, _ := reader.Read()
		if p.isRowLike(fields) || p.isRowLike(strings.Split(strings.ReplaceAll(line, `"`, ""), string(p.head.separator))) {
			rowCount++
		}
	}
	if rowCount > 1 || rowCount == 1 && p.isFiller(record) {
		return fmt.Errorf(`a quote opens a field that continues over the following lines, which look like rows; %s`, quoteAdvice)
	}
	return nil
}

func (p *rowParser) isRowLike(fields []string) bool {
	_, hasX := parseNumber(p.head.field(fields, columnX))
	_, hasZ := parseNumber(p.head.field(fields, columnZ))
	return hasX && hasZ && strings.Contains(p.head.field(fields, columnModel), ".")
}

const quoteAdvice = `put the whole field in quotes, and double each " within the field`
