package mapframe

import (
	"database/sql"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/internal/testing/gdaltest"
)

// queryPROJ returns the second column of a query on PROJ's database by the first, an EPSG code.
func queryPROJ(t *testing.T, query string) map[int]float64 {
	t.Helper()
	var path string
	for directory := range strings.Lines(gdaltest.Run(t, "", "projinfo", "--searchpaths")) {
		candidate := filepath.Join(strings.TrimSpace(directory), "proj.db")
		if _, err := os.Stat(candidate); err == nil {
			path = candidate
		}
	}
	database, err := sql.Open("sqlite", "file:"+filepath.ToSlash(path)+"?mode=ro")
	if err != nil {
		t.Fatal(err)
	}
	defer database.Close()
	rows, err := database.QueryContext(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	values := map[int]float64{}
	for rows.Next() {
		var code int
		var value float64
		if err := rows.Scan(&code, &value); err != nil {
			t.Fatal(err)
		}
		values[code] = value
	}
	if rows.Err() != nil || len(values) == 0 {
		t.Fatalf("%s: row count = %d, error = %v", query, len(values), rows.Err())
	}
	return values
}

func queryUnits(t *testing.T, table string) map[int]float64 {
	return queryPROJ(t, `SELECT s.code, COALESCE(u.conv_factor, PI() / 180) FROM `+table+` s
		JOIN axis a USING (coordinate_system_auth_name, coordinate_system_code)
		JOIN unit_of_measure u ON u.auth_name = a.uom_auth_name AND u.code = a.uom_code
		WHERE s.auth_name = 'EPSG' AND a.coordinate_system_order = 1`)
}

func TestEPSGTablesMatchPROJ(t *testing.T) {
	for table, codesByUnit := range map[string]map[int]codeSet{"projected_crs": projectedCodesByUnit, "vertical_crs": verticalCodesByUnit} {
		expectedUnits := queryUnits(t, table)
		unknownCount := 0
		for code, expected := range expectedUnits {
			if unit := findSystemUnit(codesByUnit, code, ""); unit == 0 {
				unknownCount++
			} else if math.Abs(unit/expected-1) > 1e-11 {
				t.Errorf("EPSG:%d: unit = %v m, expected %v", code, unit, expected)
			}
		}
		// A later release of PROJ has more systems than the table.
		if unknownCount > len(expectedUnits)/3 {
			t.Errorf("%s: %d of %d systems are unknown", table, unknownCount, len(expectedUnits))
		}
	}
	for code, radians := range queryUnits(t, "geodetic_crs") {
		if degreeCodes.contains(code) && math.Abs(radians*180/math.Pi-1) > 1e-9 || gradCodes.contains(code) != (math.Abs(radians*200/math.Pi-1) < 1e-9) {
			t.Errorf("EPSG:%d has the unit %v radians, and is in the wrong table", code, radians)
		}
	}
}

func TestEquivalentDatumsHaveNoLargeShift(t *testing.T) {
	for code, squaredShift := range queryPROJ(t, `SELECT source_crs_code, MIN(tx*tx + ty*ty + tz*tz) FROM helmert_transformation
		WHERE source_crs_auth_name = 'EPSG' AND target_crs_code = 4326 AND translation_uom_code = 9001 AND NOT deprecated GROUP BY 1`) {
		if wgs84EquivalentCodes.contains(code) && math.Sqrt(squaredShift) > 2.5 {
			t.Errorf("EPSG:%d is %.1f m from WGS 84", code, math.Sqrt(squaredShift))
		}
	}
}

func TestUTMZonesMatchPROJ(t *testing.T) {
	const from = ` FROM projected_crs s JOIN conversion c ON c.auth_name = s.conversion_auth_name AND c.code = s.conversion_code
		WHERE s.auth_name = 'EPSG' AND c.method_code = 9807 AND c.param1_value = 0 AND c.param3_value = 0.9996 AND c.param4_value = 500000`
	meridians := queryPROJ(t, "SELECT s.code, c.param2_value"+from)
	falseNorthings := queryPROJ(t, "SELECT s.code, c.param5_value"+from)
	datums := queryPROJ(t, "SELECT s.code, s.geodetic_crs_code"+from)
	for code := range 1 << 15 {
		zone, isSouth := assets.FindUTMZone(code)
		if zone != 0 && (meridians[code] != float64(6*zone-183) || isSouth != (falseNorthings[code] == 10e6) || !wgs84EquivalentCodes.contains(int(datums[code]))) {
			t.Errorf("EPSG:%d: zone = %d, isSouth = %v; PROJ has the meridian %v and the datum %v", code, zone, isSouth, meridians[code], datums[code])
		}
	}
}
