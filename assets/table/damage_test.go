package table_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets/table"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

func TestStrayQuotesDoNotMergeRows(t *testing.T) {
	for name, text := range map[string]string{
		"last column":  "model,x,z,name\na.glb,1,1,\"Old mill\nb.glb,2,2,Shop\nc.glb,3,3,pipe 12\"\nd.glb,4,4,Well\n",
		"two rows":     "model;x;z;name\r\na.glb;1,5;1;\"Old mill\r\nb.glb;2;2;12\"\r\n",
		"first column": "name,model,x,z\n\"Old mill,a.glb,1,1\n12\",b.glb,2,2\n",
		"quoted comma": "name,model,x,z,note\n\"p, q\",a.glb,1,1,\"a\nr,a.glb,2,2,b\"\n",
		"comment":      "model,x,z,name\n#,\"a note\nb.glb,2,2,12\"\n",
	} {
		if _, err := table.Parse(strings.NewReader(text)); err == nil || !strings.HasPrefix(err.Error(), "row 2: a quote") {
			t.Errorf("%s: error = %v, expected one about the quote in row 2", name, err)
		}
	}
	multiline := parse(t, "model,x,z,text\na.glb,1,1,\"Open 9.30, 10, or\n11, 12, 13\"\nb.glb,2,2,\n")
	if len(multiline.Rows) != 2 {
		t.Errorf("row count with a multiline field = %d, expected 2", len(multiline.Rows))
	}
}

func TestATruncatedLastRowGivesAWarning(t *testing.T) {
	const firstRows = "model,x,z,yaw,scale\na.glb,100,100,90,8\n"
	if warnings := parse(t, firstRows+"b.glb,200,2").Warnings; len(warnings) != 1 || !strings.HasPrefix(warnings[0], "row 3: the last row has 3 of 5 fields") {
		t.Errorf("warnings = %q", warnings)
	}
	for _, lastRow := range []string{"b.glb,200,2\n", "b.glb,200,200,0,1", "# end", "\x1a"} {
		if warnings := parse(t, firstRows+lastRow).Warnings; len(warnings) > 0 {
			t.Errorf("last row %q: warnings = %q, expected none", lastRow, warnings)
		}
	}
}

func TestAnOversizedFileIsRefusedBeforeItIsRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "town.csv")
	testinput.Write(t, path, clean)
	if err := os.Truncate(path, 1100<<20); err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := table.Read(path)
	runtime.ReadMemStats(&after)
	if err == nil || !strings.Contains(err.Error(), "town.csv: the file has 1,153,433,600 bytes") || table.CheckSize(path) == nil {
		t.Errorf("error = %v", err)
	}
	if allocatedBytes := after.TotalAlloc - before.TotalAlloc; allocatedBytes > 1<<20 {
		t.Errorf("allocated bytes = %d, expected at most 1 MiB", allocatedBytes)
	}
}

func TestAFileOfAnotherFormatIsNamed(t *testing.T) {
	for _, test := range []struct{ name, content, expected string }{
		{"town.geojson", `{"type": "FeatureCollection", "features": []}`, "the file is a GeoJSON file"},
		{"town.json", "{\n\"type\": \"FeatureCollection\",\n\"features\": []}", "the file is a GeoJSON file"},
		{"town.xlsx", "PK\x03\x04\x14\x00", "the file is a spreadsheet"},
		{"town.csv", "a.glb,1,2\n", "no header row"},
	} {
		path := filepath.Join(t.TempDir(), test.name)
		testinput.Write(t, path, test.content)
		if _, err := table.Read(path); err == nil || !strings.Contains(err.Error(), test.name+": "+test.expected) {
			t.Errorf("error = %v, expected %q", err, test.expected)
		}
	}
}
