package tiletest

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/overland-engine/overland/assets/tiles"
	_ "github.com/overland-engine/overland/assets/tiles/mbtiles" // For its driver.
	"github.com/overland-engine/overland/caches"
)

func pathOf(key caches.TileKey, scheme tiles.Scheme) string {
	zoom, x, y := key.Unpack()
	if scheme == tiles.TMS {
		y = 1<<zoom - 1 - y
	}
	return fmt.Sprintf("%d/%d/%d.png", zoom, x, y)
}

// WriteFolder writes the files under a folder.
func (f Files) WriteFolder(dir string, scheme tiles.Scheme) error {
	for key, data := range f {
		path := filepath.Join(dir, pathOf(key, scheme))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
			return err
		}
	}
	return nil
}

// WriteMBTiles writes the files to a new database.
func (f Files) WriteMBTiles(path string, metadata map[string]string) error {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(1)
	run := func(statement string, values ...any) {
		_, failure := db.Exec(statement, values...)
		err = errors.Join(err, failure)
	}
	run(`PRAGMA synchronous = OFF; BEGIN; CREATE TABLE metadata (name text, value text);
		CREATE TABLE tiles (zoom_level integer, tile_column integer, tile_row integer, tile_data blob);
		CREATE UNIQUE INDEX tile_index ON tiles (zoom_level, tile_column, tile_row)`)
	for name, value := range metadata {
		run(`INSERT INTO metadata VALUES (?, ?)`, name, value)
	}
	for key, data := range f {
		zoom, x, y := key.Unpack()
		run(`INSERT INTO tiles VALUES (?, ?, ?, ?)`, zoom, x, 1<<zoom-1-y, data)
	}
	run(`COMMIT`)
	return errors.Join(err, db.Close())
}

// ConvertToPMTiles has the format's own command rewrite a database. Without it, the error is
// [exec.ErrNotFound].
func ConvertToPMTiles(ctx context.Context, mbtiles, path string) error {
	output, err := exec.CommandContext(ctx, "go-pmtiles", "convert", mbtiles, path).CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		output = []byte("go install github.com/protomaps/go-pmtiles@v1.31.2")
	}
	if err != nil {
		return fmt.Errorf("%w: %s", err, bytes.TrimSpace(output))
	}
	return nil
}

// written returns the path of a new file or folder. It skips the test if a tool is missing.
func written(tb testing.TB, name string, write func(path string) error) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	if err := write(path); errors.Is(err, exec.ErrNotFound) {
		tb.Skip(err)
	} else if err != nil {
		tb.Fatal(err)
	}
	return path
}

// Folder writes the files to a new folder, and returns it.
func (f Files) Folder(tb testing.TB, scheme tiles.Scheme) string {
	tb.Helper()
	return written(tb, "", func(dir string) error { return f.WriteFolder(dir, scheme) })
}

// MBTiles writes the files to a new database, and returns its path.
func (f Files) MBTiles(tb testing.TB, metadata map[string]string) string {
	tb.Helper()
	return written(tb, "made.mbtiles", func(path string) error { return f.WriteMBTiles(path, metadata) })
}

// PMTiles writes the files to a new archive, and returns its path.
func (f Files) PMTiles(tb testing.TB) string {
	tb.Helper()
	source := f.MBTiles(tb, map[string]string{"format": "png", "attribution": "<b>Made</b>"})
	return written(tb, "made.pmtiles", func(path string) error { return ConvertToPMTiles(tb.Context(), source, path) })
}
