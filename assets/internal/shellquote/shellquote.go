package shellquote

import (
	"runtime"
	"strings"
	"unicode"
)

// QuotePath returns path as one argument for a POSIX shell or, on Windows, for cmd.exe and PowerShell.
// A path with no special character is returned unchanged. A leading "-" gets the prefix "./", so that
// the command does not parse the path as an option.
func QuotePath(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	isSpecial := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:+", r)
	}
	switch {
	case path != "" && !strings.ContainsFunc(path, isSpecial):
		return path
	case runtime.GOOS == "windows":
		return `"` + path + `"` // A Windows path cannot contain a double quote.
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
