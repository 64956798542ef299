package filetype_test

import (
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets/internal/filetype"
)

func TestDescribeNamesTheFormat(t *testing.T) {
	for _, test := range []struct{ name, head, expected string }{
		{"roads.json", `{"type": "FeatureCollection", "features": [{"type": "Feat`, "a GeoJSON file"},
		{"roads.csv", "\xef\xbb\xbf\r\n" + `{"type":"FeatureCollection","name":"x","features":[]}`, "a GeoJSON file"},
		{"roads.json", "\xff\xfe{\x00\"\x00f\x00e\x00a\x00t\x00u\x00r\x00e\x00s\x00\"\x00:\x00[\x00", "a GeoJSON file"},
		{"ROADS.GEOJSON", "", "a GeoJSON file"},
		{"tileset.json", `{"asset": {"version": "1.1"}, "geometricError": 500, "root": {}}`, "a 3D Tiles tileset"},
		{"tileset.json", `{"asset": {"version": "1.1"}, "root": {"children": [`, "a 3D Tiles tileset"},
		{"scene.json", `{"asset": {"version": "2.0"}, "scenes": []}`, "a glTF model"},
		{"style.json", `{"version": 8, "sources": {"features": {}}, "layers": []}`, "a MapLibre or Mapbox style"},
		{"layer.json", `{"tilejson": "2.1.0", "format": "quantized-mesh-1.0", "tiles": []}`, "a Cesium terrain"},
		{"rows.json", `[{"model": "a.glb"}]`, "a JSON document"},
		{"cloud.bin", "LASF\x00\x00", "a LAS or LAZ point cloud"},
		{"dem.tif", "version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"},
		{"dem.nc", "\n<!DOCTYPE html>", "an HTML page"},
		{"dem.gpkg", "SQLite format 3\x00", "a GeoPackage"},
		{"dem.db", "SQLite format 3\x00", "an SQLite database"},
		{"town.xlsx", "PK\x03\x04", "a spreadsheet"},
		{"town.csv", "PK\x03\x04", "a ZIP archive"},
	} {
		if description := filetype.Describe(test.name, []byte(test.head)); !strings.HasPrefix(description, test.expected) {
			t.Errorf("Describe(%q, %q) = %q, expected %q", test.name, test.head, description, test.expected)
		}
	}
}

func TestDescribeReturnsNothingForUnknownContent(t *testing.T) {
	for _, head := range []string{"", "\x00\x01\x02\xff", "[terrain]\nsource = 1", "{x} y"} {
		if description := filetype.Describe("file.dat", []byte(head)); description != "" {
			t.Errorf("Describe(%q) = %q, expected no description", head, description)
		}
	}
}
