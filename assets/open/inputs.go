package open

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/overland-engine/overland/assets/gltf"
	"github.com/overland-engine/overland/assets/internal/fileversion"
	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/assets/manifest"
)

// inputs records the files that one call of [World] depends on.
type inputs struct {
	// reopening is true if an earlier call with the same [Watch] succeeded.
	reopening bool
	// versions has each file's version from before it was read, by absolute path.
	versions map[string]fileversion.Version
	// missing has the models that were not found, which may yet appear in any letter case.
	missing map[missingModel]bool
	// directories are the sources whose files are read on demand and are too many to list.
	directories []inputDirectory
}

type missingModel struct {
	folder gltf.Folder
	path   string
}

type inputDirectory struct {
	path string
	// isSourceFile reports whether the source reads the file at relativePath, which has forward slashes.
	isSourceFile func(relativePath string) bool
	// mayHaveLinks is true for tiles, which tools deduplicate with symbolic links.
	mayHaveLinks bool
}

// add keeps a file's first version, so that a save between two reads counts as a change.
func (i *inputs) add(versions ...fileversion.Version) {
	for _, version := range versions {
		if _, exists := i.versions[version.Path]; exists {
			continue
		}
		i.versions[version.Path] = version
		if filepath.Base(version.Path) == packformat.HeaderName {
			i.addDirectory(filepath.Dir(version.Path), packformat.IsContentPath)
		}
	}
}

func (i *inputs) addSource(source string) {
	if manifest.IsURL(source) {
		return
	}
	i.add(stampOf(source))
	if kind := kindOf(source); kind == tileFolder {
		i.addDirectory(folderOf(source), isTileDirectoryFile)
		i.directories[len(i.directories)-1].mayHaveLinks = true
	} else if kind == tileJSON { // The document may refer to tiles in any directory.
		i.addDirectory(filepath.VolumeName(stampOf(source).Path)+string(filepath.Separator), tilePathPattern.MatchString)
	}
}

func (i *inputs) addDirectory(path string, isSourceFile func(relativePath string) bool) {
	i.directories = append(i.directories, inputDirectory{path: stampOf(path).Path, isSourceFile: isSourceFile})
}

func (i *inputs) addMissing(folder gltf.Folder, path string) {
	i.missing[missingModel{gltf.Folder(stampOf(string(folder)).Path), path}] = true
}

// newInputPredicate returns the value of [assets.World.IsInput], which shares no mutable state with i.
func (i *inputs) newInputPredicate() func(path string) bool {
	inputPaths := make([]string, 0, len(i.versions))
	for path := range i.versions {
		inputPaths = append(inputPaths, path)
	}
	directories := slices.Clone(i.directories)
	return func(path string) bool {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return false
		}
		return slices.ContainsFunc(inputPaths, func(inputPath string) bool { return isSameFile(info, inputPath) }) ||
			slices.ContainsFunc(directories, func(directory inputDirectory) bool {
				return directory.containsSourceFile(path) || directory.mayHaveLinks && directory.hasLinkTo(info)
			})
	}
}

func (d inputDirectory) containsSourceFile(path string) bool {
	info, err := os.Stat(d.path)
	if err != nil {
		return false
	}
	absolutePath := stampOf(path).Path
	resolvedPath, _ := filepath.EvalSymlinks(absolutePath) // On an error it is empty, and has no ancestor.
	for _, candidate := range []string{absolutePath, resolvedPath} {
		for previous, ancestor := "", candidate; ancestor != previous; previous, ancestor = ancestor, filepath.Dir(ancestor) {
			if relativePath, err := filepath.Rel(ancestor, candidate); err == nil && isSameFile(info, ancestor) && d.isSourceFile(filepath.ToSlash(relativePath)) {
				return true
			}
		}
	}
	return false
}

// hasLinkTo reports whether a source file is a symbolic link to target.
func (d inputDirectory) hasLinkTo(target os.FileInfo) (found bool) {
	_ = fs.WalkDir(os.DirFS(d.path), ".", func(path string, entry fs.DirEntry, err error) error {
		if found = err == nil && entry.Type() == fs.ModeSymlink && d.isSourceFile(path) && isSameFile(target, filepath.Join(d.path, path)); found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

func isSameFile(info os.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(info, other)
}

var tilePathPattern = regexp.MustCompile(`(^|/)\d+/\d+/\d+[^/]*$`)

// isTileDirectoryFile matches the files below a zoom directory, and the metadata files beside those.
func isTileDirectoryFile(relativePath string) bool {
	firstElement, _, isNested := strings.Cut(relativePath, "/")
	if !isNested {
		return slices.Contains([]string{".json", ".xml"}, strings.ToLower(filepath.Ext(relativePath)))
	}
	_, err := strconv.Atoi(firstElement)
	return err == nil
}
