package heightmap

import (
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

// unpackTile copies the SRTM tile in a zip or gzip file to a temporary file. It also returns the tile's
// name in a zip file.
func unpackTile(archivePath string) (unpacked temporaryFile, entryName string, err error) {
	file, size, err := openWithSize(archivePath)
	if err != nil {
		return unpacked, "", err
	}
	defer file.Close()
	var tile io.ReadCloser
	if getExtension(archivePath) == ".gz" {
		tile, err = gzip.NewReader(file)
	} else {
		var entry *zip.File
		if entry, err = findTileEntry(file, size); err != nil {
			return unpacked, "", err
		}
		entryName = path.Base(entry.Name)
		tile, err = entry.Open()
	}
	if err != nil {
		return unpacked, "", describeArchiveError(err)
	}
	defer tile.Close()
	if unpacked, err = createTemporaryFile(); err != nil {
		return unpacked, "", err
	}
	if _, err = io.Copy(unpacked, io.LimitReader(tile, MaxSRTMBytes+1)); err == nil {
		return unpacked, entryName, nil
	}
	_ = unpacked.Close()
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == unpacked.Name() {
		return unpacked, "", describeTemporaryFileError(err)
	}
	return unpacked, "", describeArchiveError(err)
}

func describeArchiveError(err error) error {
	return fmt.Errorf("cannot unpack the archive: %s; download the file again", err.Error())
}

func findTileEntry(file io.ReaderAt, size int64) (*zip.File, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, describeArchiveError(err)
	}
	var entries []*zip.File
	for _, entry := range archive.File {
		// macOS adds a hidden file of the same name beside each.
		if isHGT(entry.Name) && !strings.HasPrefix(path.Base(entry.Name), ".") {
			entries = append(entries, entry)
		}
	}
	if len(entries) != 1 {
		return nil, fmt.Errorf("the ZIP archive has %d .hgt files, expected 1; extract the archive and set terrain.source to the extracted files", len(entries))
	}
	return entries[0], nil
}
