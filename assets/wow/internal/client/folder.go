package client

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/overland-engine/overland/assets/internal/fileversion"
	"github.com/overland-engine/overland/assets/wow/internal/chunked"
	"github.com/overland-engine/overland/assets/wow/internal/mpq"
	"github.com/overland-engine/overland/internal/fileerror"
)

// mostSpellings bounds the folders that one name is followed into at each step.
const mostSpellings = 16

// folder holds loose files. A name is followed through listings, so none leads outside the folder.
type folder struct {
	root  string
	mutex sync.Mutex
	// listings has, for each folder that was visited, its entries by their names in lower case.
	listings map[string]map[string][]string
}

func newFolder(root string) *folder {
	return &folder{root: root, listings: map[string]map[string][]string{}}
}

// find follows every spelling, since files unpacked from several archives may lie in both World and WORLD.
func (f *folder) find(name string) (path string, ok bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var found []string
	dirs := []string{f.root}
	for part := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r == '/' || r == '\\' }) {
		found = nil
		for _, dir := range dirs {
			for _, spelling := range f.list(dir)[part] {
				found = append(found, filepath.Join(dir, spelling))
			}
		}
		dirs = found[:min(len(found), mostSpellings)]
	}
	if found == nil {
		return "", false
	}
	return found[0], true
}

func (f *folder) list(dir string) map[string][]string {
	if f.listings[dir] == nil {
		entries, _ := os.ReadDir(dir) // What cannot be listed holds nothing.
		names := make(map[string][]string, len(entries))
		for _, entry := range entries {
			lower := strings.ToLower(entry.Name())
			names[lower] = append(names[lower], entry.Name())
		}
		f.listings[dir] = names
	}
	return f.listings[dir]
}

func (f *folder) open(name string, whole bool) (*File, error) {
	path, ok := f.find(name)
	if !ok {
		return nil, fs.ErrNotExist
	}
	handle, file, err := openRegular(path)
	if err != nil {
		return nil, fileerror.Name(path, err)
	}
	file.close = handle.Close
	if file.Size() > mpq.MaxFileBytes {
		err = fmt.Errorf("the file has %d bytes, and the limit is %d", file.Size(), mpq.MaxFileBytes)
	} else if whole {
		var data []byte
		data, err = chunked.Records[byte](file.SectionReader)
		file.SectionReader = chunked.Section(data)
	}
	if err != nil {
		_ = handle.Close()
		return nil, fileerror.Name(path, err)
	}
	return file, nil
}

// openRegular looks before it opens, since opening a pipe would wait for ever.
func openRegular(path string) (*os.File, *File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, errors.New("the path is not a regular file")
	}
	handle, err := os.Open(path)
	return handle, &File{
		SectionReader: io.NewSectionReader(handle, 0, info.Size()),
		Origin:        path, Stamp: fmt.Sprint(fileversion.Get(path)),
	}, err
}
