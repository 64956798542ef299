package heightmap

import (
	"cmp"
	"fmt"
	"image"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overland-engine/overland/assets/flat"
	"github.com/overland-engine/overland/assets/manifest"
)

// Files are the files that a terrain's sources name.
type Files struct {
	// Paths has the files and URLs in the order of the sources. A glob's matches are sorted by name.
	Paths []string
	// Directories are those in which a new or removed file can change Paths.
	Directories []string
	// indices has the {x} and {y} of each of Paths if the source is a pattern, and is otherwise nil.
	indices []image.Point
}

// FindFiles expands globs such as "dem/*.tif" and patterns such as "height_x{x}_y{y}.png", ignoring the
// letter case of the components that they occur in. Directories is valid even with an error.
func FindFiles(sources []string) (files Files, err error) {
	for _, source := range sources {
		root, pattern := SplitPattern(source)
		switch {
		case pattern == "":
			files.Paths = append(files.Paths, source)
		case !flat.IsPattern(pattern):
			err = files.addGlob(root, pattern)
		case len(sources) > 1:
			err = fmt.Errorf("%s: a pattern with {x} and {y} must be the only entry of terrain.source", source)
		default:
			err = files.addTiles(root, pattern)
		}
		if err != nil {
			return files, err
		}
	}
	return files, nil
}

// SplitPattern splits a glob or tile pattern into the longest directory that exists, whose name is taken
// literally, and the slash-separated rest. pattern is "" for a URL, a file that exists or a plain path.
func SplitPattern(source string) (root, pattern string) {
	if manifest.IsURL(source) {
		return source, ""
	}
	root = filepath.Clean(source)
	for root != filepath.Dir(root) {
		if _, err := os.Lstat(root); err == nil {
			break
		}
		root, pattern = filepath.Dir(root), path.Join(filepath.Base(root), pattern)
	}
	if !strings.ContainsAny(pattern, "*?[") && !flat.IsPattern(pattern) {
		return source, ""
	}
	return root, pattern
}

func (f *Files) addTiles(root, pattern string) error {
	f.matchGlob(root, strings.Split(strings.NewReplacer("{x}", "*", "{y}", "*").Replace(pattern), "/")) // Fills Directories.
	names, err := flat.Find(os.DirFS(root), pattern)
	if err != nil && root != "." {
		// The message starts with a path that is relative to root.
		return fmt.Errorf("%s%c%w", root, filepath.Separator, err)
	}
	f.indices = slices.SortedFunc(maps.Keys(names), func(a, b image.Point) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X)) })
	for _, index := range f.indices {
		f.Paths = append(f.Paths, filepath.Join(root, names[index]))
	}
	return err
}

func (f *Files) addGlob(root, pattern string) error {
	source := filepath.Join(root, pattern)
	if _, err := path.Match(pattern, ""); err != nil {
		return fmt.Errorf("%s: no file has this name, and as a glob: %w", source, err)
	}
	matches := f.matchGlob(root, strings.Split(pattern, "/"))
	if strings.HasSuffix(pattern, "*") { // Sidecar files match too.
		matches = slices.DeleteFunc(matches, func(match string) bool { return getFormat(match) == unknownFormat })
	}
	if len(matches) == 0 {
		return fmt.Errorf("%s: no heightmap file matches this glob", source)
	}
	slices.Sort(matches)
	earlierPaths := f.Paths
	for _, match := range slices.Compact(matches) {
		if !slices.Contains(earlierPaths, match) {
			f.Paths = append(f.Paths, match)
		}
	}
	return nil
}

// matchGlob returns the files under directory that match the components, and records the directories that
// it lists. As in a shell, a wildcard skips hidden names and "**" matches any number of directories.
func (f *Files) matchGlob(directory string, components []string) (matches []string) {
	entries, err := os.ReadDir(directory)
	if err != nil {
		return nil
	}
	f.Directories = append(f.Directories, directory)
	component, rest := components[0], components[1:]
	isRecursive := component == "**" && len(rest) > 0
	if isRecursive {
		matches = f.matchGlob(directory, rest)
	}
	for _, entry := range entries {
		name, child := entry.Name(), filepath.Join(directory, entry.Name())
		isMatch, _ := path.Match(strings.ToLower(component), strings.ToLower(name))
		switch {
		case name != component && (!isMatch || name[0] == '.' && component[0] != '.'):
		case isRecursive && entry.Type()&fs.ModeSymlink != 0: // A link can form a cycle.
		case isRecursive:
			matches = append(matches, f.matchGlob(child, components)...)
		case len(rest) > 0:
			matches = append(matches, f.matchGlob(child, rest)...)
		case !entry.IsDir():
			matches = append(matches, child)
		}
	}
	return matches
}
