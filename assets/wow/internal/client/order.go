package client

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// loadOrder has the patterns of the game's archives, strongest first. A locale is four letters.
var loadOrder = [...]string{
	"alternate",
	"patch-?", "patch-????-?", "patch", "patch-????",
	"expansion", "lichking", "common", "common-2",
	"locale-????", "speech-????", "expansion-locale-????", "lichking-locale-????", "expansion-speech-????", "lichking-speech-????",
}

const localeLetters = 4

func isArchiveName(name string) bool { return strings.EqualFold(filepath.Ext(name), ".mpq") }

// archivesIn lists the archives in a folder and in its locale folders, strongest first.
func archivesIn(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var archives []string
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if isArchiveName(name) {
			archives = append(archives, name)
		} else if len(entry.Name()) == localeLetters {
			archives = append(archives, localeArchivesIn(name)...)
		}
	}
	slices.SortStableFunc(archives, func(a, b string) int {
		// Among equals the later name wins, as patch-3 does over patch-2 and patch-A over both.
		return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(stem(b), stem(a)))
	})
	return archives, err
}

func localeArchivesIn(dir string) (archives []string) {
	entries, _ := os.ReadDir(dir) // What cannot be listed is no locale's folder.
	for _, entry := range entries {
		if isArchiveName(entry.Name()) && strings.Contains(stem(entry.Name()), "-"+strings.ToLower(filepath.Base(dir))) {
			archives = append(archives, filepath.Join(dir, entry.Name()))
		}
	}
	return archives
}

func stem(archive string) string {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(archive)), ".mpq")
}

// rank puts an archive that the game would not load after all that it would.
func rank(archive string) int {
	for i, pattern := range loadOrder {
		if matches, _ := path.Match(pattern, stem(archive)); matches { // The patterns are well formed.
			return i
		}
	}
	return len(loadOrder)
}
