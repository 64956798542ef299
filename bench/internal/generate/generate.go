// Package generate writes the benchmarks' input files. Each is the same every time, and is kept in the
// user's cache folder for the next run.
package generate

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overland-engine/overland/bench/internal/command"
)

// Kept returns the path of a file or folder, which write makes if no earlier run has.
func Kept(name string, write func(path string) error) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "overland-bench")
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	fmt.Fprintln(os.Stderr, "generating", path)
	unfinished := filepath.Join(dir, "unfinished-"+name)
	if err := errors.Join(os.RemoveAll(unfinished), os.MkdirAll(dir, 0o777)); err != nil {
		return "", err
	}
	if err := write(unfinished); err != nil {
		return "", err
	}
	return path, os.Rename(unfinished, path)
}

// Format is a kind of file that GDAL writes, so that no input suits Overland's readers by design.
type Format struct {
	// Suffix ends the file's name. Its extension picks GDAL's driver.
	Suffix string
	// Options are gdal_translate's.
	Options []string
}

// The formats.
var (
	PNG       = Format{".png", nil}
	JPEG      = Format{".jpg", []string{"-co", "QUALITY=90"}}
	PlainTIFF = Format{"-plain.tif", []string{"-co", "TILED=YES"}}
	TiledTIFF = Format{"-tiled.tif", []string{"-co", "TILED=YES", "-co", "COMPRESS=DEFLATE", "-co", "PREDICTOR=2"}}
	StripTIFF = Format{"-strips.tif", []string{"-co", "COMPRESS=LZW"}}
)

// translated keeps a file in a format. Its source is made only if it is needed.
func translated(name string, format Format, source func() (string, error), options ...string) (string, error) {
	return Kept(name+format.Suffix, func(path string) error {
		from, err := source()
		if err != nil {
			return err
		}
		quiet := []string{"-q", "--config", "GDAL_PAM_ENABLED", "NO"}
		return command.Run("gdal_translate", slices.Concat(quiet, format.Options, options, []string{from, path})...)
	})
}

// writeFile leaves errors to the end, since the writer remembers the first.
func writeFile(path string, write func(*bufio.Writer)) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 1<<20)
	write(buffered)
	return errors.Join(buffered.Flush(), file.Close())
}

// writeAll takes contents by their names under dir, with either slash.
func writeAll(dir string, files map[string][]byte) error {
	for name, data := range files {
		path := filepath.Join(dir, strings.ReplaceAll(name, `\`, "/"))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
			return err
		}
	}
	return nil
}
