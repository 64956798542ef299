//go:build unix

package shellquote_test

import (
	"os/exec"
	"testing"

	"github.com/overland-engine/overland/assets/internal/shellquote"
)

func TestShellParsesQuotedPathAsOneArgument(t *testing.T) {
	for path, expected := range map[string]string{
		"maps/dem.tif":      "[maps/dem.tif]",
		"my maps/höhe.tif":  "[my maps/höhe.tif]",
		`Bob's "$HOME" (1)`: `[Bob's "$HOME" (1)]`,
		`~/a\b*;#`:          `[~/a\b*;#]`,
		"-dem.tif":          "[./-dem.tif]",
		"":                  "[]",
	} {
		output, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '[%s]' "+shellquote.QuotePath(path)).Output()
		if err != nil || string(output) != expected {
			t.Errorf("path %q: output = %q, error = %v, expected %q", path, output, err, expected)
		}
	}
}
