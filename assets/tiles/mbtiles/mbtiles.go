package mbtiles

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/fileerror"
)

// Each connection has a page cache of up to 2 MiB.
const connections = 2

// Store is a [tiles.Catalogue].
type Store struct {
	db       *sql.DB
	read     *sql.Stmt
	metadata tiles.Metadata
}

// Open opens a file, and never writes to it. Errors name the file.
func Open(ctx context.Context, path string) (*Store, error) {
	db, err := connect(path)
	if err != nil {
		return nil, fileerror.Name(path, err)
	}
	s := &Store{db: db, metadata: tiles.Metadata{Label: path}}
	if err := s.prepare(ctx); err != nil {
		return nil, errors.Join(fileerror.Name(path, err), db.Close())
	}
	return s, nil
}

func connect(path string) (*sql.DB, error) {
	if err := checkPlatform(); err != nil {
		return nil, err
	}
	// SQLite would say only that it is unable to open the file.
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// The system caches the file, so SQLite need keep only 128 KiB of it for each connection.
	const options = "mode=ro&_pragma=busy_timeout(5000)&_pragma=cache_size(-128)"
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: options}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

func (s *Store) prepare(ctx context.Context) (err error) {
	fields, err := s.readFields(ctx)
	if err == nil {
		s.read, err = s.db.PrepareContext(ctx, `SELECT length(tile_data) > ?1, iif(length(tile_data) > ?1, NULL, tile_data)
			FROM tiles WHERE zoom_level = ?2 AND tile_column = ?3 AND tile_row = ?4 AND tile_data IS NOT NULL`)
	}
	if err == nil {
		_, err = s.List(ctx, 0, 0)
	}
	if err != nil {
		return fmt.Errorf("the file is not an MBTiles file, with tables of metadata and tiles: %w", err)
	}
	return s.metadata.Read(fields)
}

func (s *Store) readFields(ctx context.Context) (map[string]string, error) {
	// Legends and vector schemas run to megabytes, and nothing that is used does.
	rows, err := s.db.QueryContext(ctx, `SELECT substr(name, 1, 64), substr(value, 1, 16384) FROM metadata LIMIT 1024`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	fields := map[string]string{}
	for rows.Next() {
		var name, value sql.NullString
		if err := rows.Scan(&name, &value); err != nil {
			return nil, err
		}
		fields[name.String] = value.String
	}
	return fields, rows.Err()
}

// Metadata implements [tiles.Store].
func (s *Store) Metadata() tiles.Metadata { return s.metadata }

// TileName implements [tiles.Store].
func (s *Store) TileName(key caches.TileKey) string {
	return fmt.Sprintf("%s, tile %v", s.metadata.Label, key)
}

// Tile implements [tiles.Store]. Rows count from the south, whatever the metadata says.
func (s *Store) Tile(ctx context.Context, key caches.TileKey) (data []byte, err error) {
	zoom, x, y := key.Unpack()
	var tooLarge bool
	switch err := s.read.QueryRowContext(ctx, tiles.MaxTileBytes, zoom, x, tiles.TMS.Row(zoom, y)).Scan(&tooLarge, &data); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, sql.ErrNoRows):
		return nil, assets.ErrAbsent
	case tooLarge:
		return nil, tiles.ErrTooLarge
	default:
		return data, err
	}
}

// List implements [tiles.Catalogue].
func (s *Store) List(ctx context.Context, zoom, limit int) (keys []caches.TileKey, err error) {
	rows, err := s.db.QueryContext(ctx, `SELECT tile_column, tile_row FROM tiles WHERE zoom_level = ? LIMIT ?`, zoom, limit)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var x, y int
		if err := rows.Scan(&x, &y); err != nil {
			return nil, err
		}
		key, err := tiles.TMS.Key(zoom, x, y)
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	return keys, rows.Err()
}

// Close implements [tiles.Store].
func (s *Store) Close() error { return s.db.Close() }
