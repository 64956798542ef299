package table

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/overland-engine/overland/assets"
)

// ID returns the placement id that a table's id column gives for text: a whole number is itself, and
// anything else is hashed. Games save ids, so this never changes.
func ID(text string) uint64 {
	// A column with gaps comes out of some programs as 7.0.
	whole := text
	if at := strings.IndexAny(text, ".,"); at >= 0 && text[at+1:] == "0" {
		whole = text[:at]
	}
	if id, err := strconv.ParseUint(whole, 10, 64); err == nil {
		return id
	}
	return hashID([]byte(text))
}

// hashID sets the top bit, which keeps hashes away from the numbers that people give.
func hashID(data []byte) uint64 {
	sum := sha256.Sum256(data)
	return binary.LittleEndian.Uint64(sum[:]) | 1<<63
}

func checkID(text string) error {
	if _, ok := parseNumber(text); ok && strings.Contains(text, "E+") {
		return fmt.Errorf("the id %q has been rounded by a spreadsheet; format the column as text", text)
	}
	return checkText("id", text)
}

// assignIDs checks the ids that were given, and gives each other row a hash of all that it says.
func (t *Table) assignIDs(given func(row int) bool) error {
	lines := make(map[uint64]int32, len(t.Rows))
	for i := range t.Rows {
		if row := &t.Rows[i]; given(i) {
			if first, taken := lines[row.ID]; taken {
				return fmt.Errorf("row %d: the id is the same as in row %d; each id must be used once", row.Line, first)
			}
			lines[row.ID] = row.Line
		}
	}
	names := make([]string, len(t.Models))
	for i, path := range t.Models {
		names[i] = assets.NormalisePath(path)
	}
	// Rows that are alike take ids from one chain of hashes; which takes which makes no difference.
	chainEnds := map[uint64]uint64{}
	var data []byte
	for i := range t.Rows {
		if given(i) {
			continue
		}
		row := &t.Rows[i]
		data = row.appendContent(data[:0], names[row.Model])
		first := hashID(data)
		row.ID = first
		if end, repeated := chainEnds[first]; repeated {
			row.ID = end
		}
		for lines[row.ID] != 0 {
			row.ID = hashID(binary.LittleEndian.AppendUint64(data[:0], row.ID))
			chainEnds[first] = row.ID
		}
		lines[row.ID] = row.Line
	}
	return nil
}

func (r *Row) appendContent(data []byte, model string) []byte {
	for _, value := range [...]float64{r.Position[0], r.Position[1], r.Position[2], r.Yaw, r.Pitch, r.Roll, r.Scale} {
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(value))
	}
	return append(strconv.AppendBool(data, r.OnGround), model...)
}
