// Package fileversion detects that a file may have changed, without reading the file.
package fileversion

import (
	"os"
	"path/filepath"

	"github.com/djherbis/times"
)

// Version is the metadata that a write to a file changes. It is comparable.
type Version struct {
	// Path is absolute.
	Path string
	// Size is -1 if there is no file at Path.
	Size int64
	// ModificationTime and ChangeTime are in Unix nanoseconds. Tools such as cp -p and rsync restore
	// the modification time, but cannot set the status change time.
	ModificationTime, ChangeTime int64
}

// Get returns the current version of the file or directory at path, following symbolic links.
func Get(path string) Version {
	version := Version{Path: path, Size: -1}
	if absolutePath, err := filepath.Abs(path); err == nil {
		version.Path = absolutePath
	}
	info, err := os.Stat(path)
	if err != nil {
		return version
	}
	version.Size = info.Size()
	version.ModificationTime = info.ModTime().UnixNano()
	if timestamps, err := times.Stat(path); err == nil && timestamps.HasChangeTime() {
		version.ChangeTime = timestamps.ChangeTime().UnixNano()
	}
	return version
}
