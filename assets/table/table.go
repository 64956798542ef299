package table

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/filetype"
	"github.com/overland-engine/overland/assets/internal/textfile"
	"github.com/overland-engine/overland/internal/fileerror"
)

// MaxBytes is the size of the largest table: some ten million rows.
const MaxBytes = 1 << 30

// Table is the rows of a placement table.
type Table struct {
	// Models has one path for each [assets.NormalisePath], with forward slashes, relative to the table.
	Models []string
	Rows   []Row
	// Extra has the columns that are not a placement's, in the table's order, with a value for each row.
	Extra assets.Properties
	// LonLat says that the rows have longitudes and latitudes in place of x and z.
	LonLat bool
	// Warnings describe rows that were read, but may not be what the author meant.
	Warnings []string
}

// Row is one placement. Its Model is an index into the table's Models.
type Row struct {
	assets.Placement
	// Line is where the row starts in the file, counting from 1 as a spreadsheet does.
	Line int32
	// index is the row's place in the table as it was read.
	index int32
	// OnGround says that the row has no y, and that its position's height is its lift.
	OnGround bool
}

// Read reads a table from a file. Errors name the file, and the row if there is one.
func Read(path string) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fileerror.Name(path, err)
	}
	defer file.Close()
	table, err := Parse(file)
	if errors.Is(err, errNoHeader) || errors.Is(err, errNoColumn) {
		if description := filetype.DescribeFile(path); description != "" && !strings.Contains(description, "CSV") {
			err = fmt.Errorf(`the file is %s; a placement table is CSV with the columns "model", "x" and "z"`, description)
		}
	}
	return table, fileerror.Name(path, err)
}

// CheckSize returns an error if the file at path is larger than [MaxBytes]. It reads only metadata.
func CheckSize(path string) error {
	info, err := os.Stat(path)
	if err == nil {
		err = textfile.CheckSize(info.Size(), MaxBytes)
	}
	return fileerror.Name(path, err)
}

// Parse reads a table.
func Parse(r io.Reader) (*Table, error) {
	text, err := textfile.Read(r, MaxBytes)
	if err != nil {
		return nil, err
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n")) // Excel's "CSV (Macintosh)"
	}
	head, body, err := findHeader(text)
	if err != nil {
		return nil, err
	}
	rows := newRowParser(head, min(bytes.Count(body, []byte("\n"))+1, len(body)/len("a.glb,10,10\n")))
	records := newReader(body, head.separator)
	for {
		start := records.InputOffset()
		record, err := records.Read()
		if errors.Is(err, io.EOF) {
			return rows.finish()
		}
		if parseErr, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("row %d: %w; %s", head.line+parseErr.StartLine, parseErr.Err, quoteAdvice)
		}
		line, _ := records.FieldPos(0)
		line += head.line
		recordText := body[start:records.InputOffset()]
		if err := cmp.Or(rows.checkMergedRows(record, recordText), rows.add(record, line)); err != nil {
			return nil, fmt.Errorf("row %d: %w", line, err)
		}
		if len(record) < len(head.names) && !bytes.HasSuffix(recordText, []byte("\n")) && !rows.isFiller(record) {
			rows.table.Warnings = append(rows.table.Warnings, fmt.Sprintf(
				"row %d: the last row has %d of %d fields and no line end, so the file may be truncated; if the row is complete, add a line end",
				line, len(record), len(head.names)))
		}
	}
}

func newReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	// A tab is a space too, and trimming would swallow empty fields.
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}
