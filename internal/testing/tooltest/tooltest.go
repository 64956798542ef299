package tooltest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Need skips the test if a program is not installed, or fails it if OVERLAND_REQUIRE_TOOLS is set.
func Need(tb testing.TB, program, debianPackage string) {
	tb.Helper()
	if _, err := exec.LookPath(program); err != nil {
		stop := tb.Skipf
		if os.Getenv("OVERLAND_REQUIRE_TOOLS") != "" {
			stop = tb.Fatalf
		}
		stop("%s is not installed: apt-get install %s", program, debianPackage)
	}
}

// RealData returns the absolute path of a file under OVERLAND_DATA, or skips the test. It has forward
// slashes, so it may go in a manifest.
func RealData(tb testing.TB, name string) string {
	tb.Helper()
	dir := os.Getenv("OVERLAND_DATA")
	if dir == "" {
		tb.Skip("OVERLAND_DATA does not name the folder of real files")
	}
	path, err := filepath.Abs(filepath.Join(dir, name))
	if err != nil {
		tb.Fatal(err)
	}
	return filepath.ToSlash(path)
}
