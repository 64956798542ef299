package table

import (
	"fmt"
	"strconv"
	"strings"
)

// largest bounds every number, so that sums and boxes stay finite.
const largest = 1e12

// marks is a set of the characters that can start a number's decimals.
type marks uint8

const (
	point marks = 1 << iota
	comma
)

func markOf(character byte) marks {
	if character == ',' {
		return comma
	}
	return point
}

// number is a field's value and what its spelling shows.
type number struct {
	value float64
	// decimal is the mark that the spelling shows to be the decimal one, if it does.
	decimal marks
	// doubtful is the mark in a number like 1,234, which could as well divide thousands. The value
	// takes it for a decimal mark.
	doubtful marks
}

// parseNumber reads a number with a decimal point or comma and with or without thousands marked.
func parseNumber(field string) (number, bool) {
	text, ok := plainSpelling(field)
	var n number
	if last := strings.LastIndexAny(text, ".,"); last >= 0 {
		mark, whole, rest := markOf(text[last]), text[:last], text[last+1:]
		switch earlier := strings.IndexAny(whole, ".,"); {
		case earlier < 0 && isGrouped(text, text[last:last+1]):
			n.doubtful = mark
		case earlier < 0:
			n.decimal = mark
		case text[earlier] == text[last]:
			ok = ok && isGrouped(text, text[last:last+1])
			n.decimal, whole, rest = (point|comma)&^mark, strings.ReplaceAll(text, text[last:last+1], ""), ""
		default:
			ok = ok && isGrouped(whole, text[earlier:earlier+1])
			n.decimal, whole = mark, strings.ReplaceAll(whole, text[earlier:earlier+1], "")
		}
		if text[last] == ',' || len(whole) != last {
			text = whole + "." + rest
		}
	}
	value, err := strconv.ParseFloat(text, 64)
	if value != 0 { // -0 is 0, or it would give another id
		n.value = value
	}
	return n, ok && err == nil
}

// plainSpelling removes what is only for the eye: a true minus, a degree sign, and spaces or
// apostrophes between thousands. It reports false for anything else that is not part of a number.
func plainSpelling(field string) (string, bool) {
	foreign := func(r rune) bool { return (r < '+' || r > '9' || r == '/') && r != 'e' && r != 'E' }
	if !strings.ContainsFunc(field, foreign) {
		return field, true
	}
	text := strings.Map(func(r rune) rune {
		switch r {
		case '−', '–':
			return '-'
		case '\'', '’', '\u00a0', '\u2009', '\u202f':
			return ' '
		}
		return r
	}, strings.TrimSuffix(field, "°"))
	text = strings.TrimSpace(text)
	if whole := text[:strings.IndexAny(text+".", ".,")]; isGrouped(whole, " ") {
		text = strings.ReplaceAll(whole, " ", "") + text[len(whole):]
	}
	return text, !strings.ContainsFunc(text, foreign)
}

// isGrouped reports whether text could be a whole number with a mark between its thousands.
func isGrouped(text, mark string) bool {
	first, rest, more := strings.Cut(strings.TrimLeft(text, "+-"), mark)
	if !isDigits(first) || len(first) > 3 || first[0] == '0' {
		return false
	}
	for more {
		var group string
		if group, rest, more = strings.Cut(rest, mark); len(group) != 3 || !isDigits(group) {
			return false
		}
	}
	return true
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// convention works out a table's decimal mark from all of its numbers.
type convention struct {
	// shown are the marks that some number shows to be decimal.
	shown marks
	// first has the first doubtful number with each mark.
	first [comma + 1]struct {
		line int
		text string
	}
}

func (c *convention) note(n number, text string, line int) {
	c.shown |= n.decimal
	if first := &c.first[n.doubtful]; n.doubtful != 0 && first.line == 0 {
		first.line, first.text = line, text
	}
}

// thousands returns the mark that divides thousands in the doubtful numbers, or 0 if none does.
// Where no number shows it, only the usual decimal mark for the separator is trusted.
func (c *convention) thousands(separator rune) (marks, error) {
	usual := point
	if separator == ';' {
		usual = comma
	}
	if c.shown == point || c.shown == comma {
		return (point | comma) &^ c.shown, nil
	}
	if first := c.first[(point|comma)&^usual]; first.line != 0 {
		return 0, fmt.Errorf("row %d: %q could be %s or have decimals; write the number as %[3]s or as %[2]s0",
			first.line, first.text, strings.NewReplacer(",", "", ".", "").Replace(first.text))
	}
	return 0, nil
}
