package table_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/table"
)

const clean = "model,x,z,y,yaw\nhouses/café.glb,1234.5,-20,,90\noak tree.glb,82000,0.125,7,0\n"

func parse(t *testing.T, text string) *table.Table {
	t.Helper()
	parsed, err := table.Parse(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return parsed
}

// meaning describes the rows without their order or their lines.
func meaning(parsed *table.Table) []string {
	var rows []string
	for _, row := range parsed.Rows {
		rows = append(rows, fmt.Sprint(assets.NormalisePath(parsed.Models[row.Model]), row.ID, row.Transform, row.OnGround))
	}
	slices.Sort(rows)
	return rows
}

func TestACleanTableGivesItsValuesAndLastingIDs(t *testing.T) {
	want := []string{
		"houses/café.glb18301105365340152502 {[1234.5 0 -20] 90 0 0 1} true",
		"oak tree.glb11472304222357963478 {[82000 7 0.125] 0 0 0 1} false",
	}
	if got := meaning(parse(t, clean)); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	all := parse(t, "id,scale,roll,pitch,yaw,lift,z,y,x,model,Owner\n7.0,2,3,4,5,6,8,,9,a.glb,Jo\ninn,,,,,6,8,1,9,A.GLB,\n")
	want = []string{fmt.Sprint("a.glb", table.ID("inn"), " {[9 1 8] 0 0 0 1} false"), "a.glb7 {[9 6 8] 5 4 3 2} true"}
	if got := meaning(all); !slices.Equal(got, want) || len(all.Models) != 1 || !slices.Equal(all.Extra.Names, []string{"Owner"}) {
		t.Errorf("got %q, %q and %q", got, all.Models, all.Extra.Names)
	}
}

func TestTablesAsPeopleSaveThemMeanTheSame(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for name, text := range map[string]string{
		"BOM and CRLF":      "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n") + "\x1a",
		"CR":                strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16 with tabs":  utf16,
		"decimal commas":    "sep=;\nmodel;x;z;y;yaw\nhouses/café.glb;1234,5;-20;;90\noak tree.glb;82000;0,125;7;0",
		"German thousands":  "model;x;z;y;yaw\nhouses/café.glb;1.234,5;-20;;90\noak tree.glb;82.000;0,125;7;0",
		"English thousands": "model,x,z,y,yaw\nhouses/café.glb,\"1,234.5\",-20,,90\noak tree.glb,\"82,000\",0.125,7,0",
		"typeset":           "model;x;z;y;yaw\nhouses/café.glb;1\u202f234,5;−20;NA;90°\noak tree.glb;82'000;1,25E-1;+7;-0",
		"order and case":    "YAW (deg),Z [m],Model,X,y\n0,0.125,Oak Tree.GLB,82000,7\n90,-20,houses\\café.glb,1234.5\n",
		"spaces":            " model , x , z , y , yaw \n houses/café.glb , 1234.5 , -20 , , 90\n \"oak tree.glb\", 82000,0.125,7,0 \n",
		"title and fillers": "\"My town, \"\"v2\"\n,,,\n\n" + clean + ",,,,\n \n# old.glb,1,2\nmodel,x,z,y,yaw\nTotal,83234.5,-19.875,7,90\n",
		"extra columns":     ",model,note,x,z,y,yaw,\n1,houses/café.glb,\"a,\nb \xe9\",1234.5,-20,,90,\n2,oak tree.glb,,82000,0.125,7,0,,,\n",
	} {
		if got, want := meaning(parse(t, text)), meaning(parse(t, clean)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestABadTableGivesTheRowAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "no header",
		"a.glb,1,2\n":                            "no header",
		"Town\nmodel,x,y\n":                      "row 2: the header has no column z",
		"model,lon,lat\na.glb,40,-105":           `row 2: lat is "-105", and the limit is 90`,
		"model,lon,lat,x,y\n":                    "y is a height",
		"model,x,z,X\n":                          "row 1: two columns are named x",
		"Town\nmodel,x,z\n\na.glb,1,north\n":     `row 4: z is "north"`,
		"model,x,z\na.glb,NaN,1\n":               `row 2: x is "NaN"`,
		"model,x,z\na.glb,1e13,1\n":              "the limit is",
		"model,x,z\na.glb,1.2.3,1\n":             `row 2: x is "1.2.3"`,
		"model,x,z\na.glb,1 2,1\n":               `row 2: x is "1 2"`,
		"model,x,z\na.glb,1\n":                   `row 2: z is ""`,
		"model,x,z\n,1,2\n":                      "row 2: the model field is empty",
		"model,x,z\na.glb,1,5,2,5\n":             "row 2: the row has 5 fields",
		"model,x,z\n\"a.glb,1,2\nb.glb,1,2\n":    "row 2: extraneous or missing",
		"model,x,z\ncaf\xe9.glb,1,2\n":           "CSV UTF-8",
		"model,x,z,scale\na.glb,1,2,0\n":         `row 2: scale is "0"`,
		"model;x;z\na.glb;1;2\na.glb;1.234;2\n":  `row 3: "1.234" could be 1234 or have decimals`,
		"model\tx\tz\na.glb\t1,234\t2\n":         `row 2: "1,234" could be 1234`,
		"model,x,z,id\na.glb,1,2,7\nb.glb,3,4,7": "row 3: the id is the same as in row 2",
		"model,x,z,id\na.glb,1,2,1.2E+18\n":      "rounded by a spreadsheet",
	} {
		if _, err := table.Parse(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(clean + clean)
	f.Add("Town\nid;model;x;z;scale\n7;a.glb;1.234,5;1 000;1,500\n")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := table.Parse(strings.NewReader(text))
		if err != nil {
			if strings.Contains(err.Error(), "\n") {
				t.Errorf("the error is not one line: %q", err)
			}
			return
		}
		ids := map[uint64]bool{}
		for _, row := range parsed.Rows {
			if ids[row.ID] || !row.Valid() || assets.NormalisePath(parsed.Models[row.Model]) == "" {
				t.Errorf("got the row %+v", row)
			}
			ids[row.ID] = true
		}
	})
}
