package mapframe_test

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets/mapframe"
	"github.com/overland-engine/overland/internal/testing/gdaltest"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

const worldFile = "2\r\n0\r\n0\r\n-3,0\r\n\r\n1001\r\n1998.5\r\n"

func identifySystem(t *testing.T, text string) (mapframe.System, float64) {
	t.Helper()
	definition, err := mapframe.ParseDefinition(text)
	if err != nil {
		t.Fatal(err)
	}
	metadata := mapframe.Metadata{CRS: definition, Transform: &mapframe.Transform{10, 1, 0, 10, 0, -1}}
	frame, err := metadata.NewFrame(2, 2)
	heightUnit, unitErr := metadata.FindHeightUnit()
	if err != nil || unitErr != nil {
		t.Fatal(err, unitErr)
	}
	return frame.System, heightUnit
}

func TestEveryWKTDialectGivesTheSameSystem(t *testing.T) {
	const surveyFoot = 1200.0 / 3937
	for _, c := range []struct {
		crs, equivalent  string
		unit, heightUnit float64
	}{
		{"EPSG:25832", "EPSG:32632", 1, 0},
		{"EPSG:7856", "EPSG:32756", 1, 0},
		{"EPSG:4269", "EPSG:4326", 1, 0},
		{"ESRI:102100", "EPSG:3857", 1, 0},
		{"EPSG:3857", "EPSG:900913", 1, 0},
		{"EPSG:2056", "EPSG:2056", 1, 0},
		{"EPSG:3035", "EPSG:3035", 1, 0},
		{"EPSG:2263+6360", "", surveyFoot, surveyFoot},
		{"+proj=tmerc +lon_0=9 +k=0.9996 +x_0=500000 +datum=WGS84", "EPSG:32632", 1, 0},
		{"+proj=aea +lat_1=30 +lat_2=40 +lon_0=5 +ellps=intl +towgs84=1,2,3 +units=ft", "", 0.3048, 0},
	} {
		t.Run(c.crs, func(t *testing.T) {
			t.Parallel()
			for _, dialect := range []string{"wkt1", "wkt_esri", "wkt2"} {
				system, heightUnit := identifySystem(t, gdaltest.Run(t, "", "gdalsrsinfo", "-o", dialect, c.crs))
				if math.Abs(system.Unit-c.unit) > 1e-12 || math.Abs(heightUnit-c.heightUnit) > 1e-12 {
					t.Errorf("%s: unit = %v, height unit = %v, expected %v and %v", dialect, system.Unit, heightUnit, c.unit, c.heightUnit)
				}
				if c.equivalent == "" {
					continue
				}
				if equivalent, _ := identifySystem(t, c.equivalent); !system.IsStated() || !system.Matches(equivalent) {
					t.Errorf("%s: %#v does not match %s", dialect, system, c.equivalent)
				}
			}
		})
	}
}

func TestSystemsMatchOnlyOnEquivalentDatums(t *testing.T) {
	for pair, expected := range map[[2]string]bool{
		{"EPSG:26913", "EPSG:6342"}:  true,
		{"EPSG:31983", "EPSG:32723"}: true,
		{"EPSG:28355", "EPSG:7855"}:  true,
		{"EPSG:3067", "EPSG:32635"}:  true,
		{"EPSG:4258", "EPSG:4979"}:   true,
		{"Projection UTM\nZone 32\nDatum WGS84\nUnits METERS", "EPSG:32632"}: true,
		{"EPSG:25832", "EPSG:32633"}:                                         false,
		{"EPSG:32632", "EPSG:32732"}:                                         false,
		{"EPSG:23032", "EPSG:32632"}:                                         false,
		{"EPSG:26713", "EPSG:26913"}:                                         false,
		{"EPSG:4267", "EPSG:4326"}:                                           false,
		{`GEOGCS["GCS_European_1950",DATUM["D_European_1950",SPHEROID["International_1924",6378388,297]]]`, "EPSG:4326"}: false,
	} {
		first, _ := identifySystem(t, pair[0])
		second, _ := identifySystem(t, pair[1])
		if actual := first.Matches(second); actual != expected {
			t.Errorf("%q: Matches = %v, expected %v", pair, actual, expected)
		}
	}
}

func TestWorldFileIsFoundUnderEveryName(t *testing.T) {
	for sidecarName, rasterName := range map[string]string{
		"a.tfw": "a.tif", "a.TIFW": "a.tif", "a.tiffw": "a.tiff", "a.Wld": "a.webp", "A.pgw": "a.PNG", "a.jgw": "a.jpeg",
	} {
		directory := t.TempDir()
		path := filepath.Join(directory, rasterName)
		sidecarPath := testinput.Write(t, filepath.Join(directory, sidecarName), worldFile)
		metadata, err := mapframe.ReadSidecars(path, mapframe.Metadata{})
		if err != nil || metadata.Transform == nil || *metadata.Transform != (mapframe.Transform{1000, 2, 0, 2000, 0, -3}) {
			t.Errorf("%s: transform = %v, error = %v", sidecarName, metadata.Transform, err)
		}
		if paths := mapframe.ListSidecarPaths(path); !slices.Contains(paths, sidecarPath) || !slices.Contains(paths, path+".aux.xml") {
			t.Errorf("%s: paths = %q, expected the world file and the absent .aux.xml", sidecarName, paths)
		}
	}
}

func TestSidecarPrecedence(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	testinput.Write(t, path+".tfw", worldFile)
	testinput.Write(t, path+".prj", "EPSG:32601")
	embedded := mapframe.Metadata{
		Transform: &mapframe.Transform{5}, CRS: &mapframe.Definition{Code: 32602},
		Bands: map[int]mapframe.Band{0: {NoData: new(1.0), Offset: new(2.0), UnitName: "m"}},
	}
	metadata, err := mapframe.ReadSidecars(path+".tif", embedded)
	if err != nil || metadata.Transform[0] != 5 || metadata.CRS.Code != 32602 {
		t.Fatalf("metadata = %+v, error = %v, expected the embedded values", metadata, err)
	}
	testinput.Write(t, path+".tif.aux.xml", `<PAMDataset><SRS>EPSG:32603</SRS><GeoTransform> 7, 1, 0, 8, 0, -1</GeoTransform>
		<PAMRasterBand band="1"><NoDataValue>-9.999E+03</NoDataValue><Scale>0.5</Scale><UnitType>ft</UnitType></PAMRasterBand></PAMDataset>`)
	metadata, err = mapframe.ReadSidecars(path+".tif", embedded)
	if band := metadata.Bands[0]; err != nil || metadata.Transform[0] != 7 || metadata.CRS.Code != 32603 ||
		*band.NoData != -9999 || *band.Scale != 0.5 || *band.Offset != 0 || band.UnitName != "ft" {
		t.Errorf("metadata = %+v, error = %v, expected the values of the .aux.xml file", metadata, err)
	}
}

func TestInvalidSidecarIsNamed(t *testing.T) {
	for _, c := range []struct{ suffix, text, expected string }{
		{".tfw", "1 0 0 x 0 0", `value 4 of the world file is "x"`},
		{".prj", `PROJCS["a"`, "unclosed bracket"},
		{".tif.aux.xml", "<PAMDataset><GeoTransform>1,2</GeoTransform></PAMDataset>", "GeoTransform has 2 values"},
	} {
		path := filepath.Join(t.TempDir(), "a")
		testinput.Write(t, path+".wld", worldFile)
		testinput.Write(t, path+c.suffix, c.text)
		_, err := mapframe.ReadSidecars(path+".tif", mapframe.Metadata{})
		if err == nil || !strings.HasPrefix(err.Error(), path+c.suffix+": ") || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("error = %v, expected %q", err, c.expected)
		}
	}
}

func FuzzParseDefinition(f *testing.F) {
	f.Add(`COMPD_CS["a",PROJCS["b",GEOGCS["c",DATUM["d",SPHEROID["e",1,2]]],PROJECTION["f"],PARAMETER["g",1],UNIT["h",1]],VERT_CS["i"]]`)
	f.Add("Projection UTM\nZone -3\nUnits FEET")
	f.Fuzz(func(t *testing.T, text string) {
		definition, _ := mapframe.ParseDefinition(text)
		metadata := mapframe.Metadata{CRS: definition, Transform: &mapframe.Transform{10, 1, 0, 10, 0, -1}}
		if frame, err := metadata.NewFrame(2, 2); err == nil && !(frame.System.Unit > 0) && frame.System.UnknownUnitCause == "" {
			t.Errorf("system = %#v, expected a unit or a cause", frame.System)
		}
	})
}

func TestArcGISControlPointsAreRefused(t *testing.T) {
	const transform = "<GeodataXform><SourceGCPs><Double>1</Double></SourceGCPs></GeodataXform>"
	for _, text := range []string{transform, `<PAMDataset><Metadata domain="xml:ESRI">` + transform + "</Metadata><Metadata/></PAMDataset>"} {
		path := filepath.Join(t.TempDir(), "a.tif")
		testinput.Write(t, path+".aux.xml", text)
		metadata, err := mapframe.ReadSidecars(path, mapframe.Metadata{})
		if err == nil {
			_, err = metadata.NewFrame(2, 2)
		}
		if err == nil || !strings.Contains(err.Error(), "a.tif.aux.xml positions the raster by control points") {
			t.Errorf("%s: error = %v", text, err)
		}
	}
}
