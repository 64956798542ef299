package tiletest

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
)

// Store is a [tiles.Catalogue] in memory.
type Store struct {
	Files Files
	About tiles.Metadata
	// Reads counts the calls to Tile.
	Reads atomic.Int64
}

// Store returns the files as a catalogue called "memory".
func (f Files) Store() *Store { return &Store{Files: f, About: tiles.Metadata{Label: "memory"}} }

// Metadata implements [tiles.Store].
func (s *Store) Metadata() tiles.Metadata { return s.About }

// TileName implements [tiles.Store].
func (s *Store) TileName(key caches.TileKey) string { return "memory/" + key.String() }

// Close implements [tiles.Store].
func (s *Store) Close() error { return nil }

// Tile implements [tiles.Store].
func (s *Store) Tile(_ context.Context, key caches.TileKey) ([]byte, error) {
	s.Reads.Add(1)
	if data, ok := s.Files[key]; ok {
		return data, nil
	}
	return nil, assets.ErrAbsent
}

// List implements [tiles.Catalogue].
func (s *Store) List(_ context.Context, zoom, limit int) ([]caches.TileKey, error) {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Files)), func(key caches.TileKey) bool { return key.Zoom() != zoom })
	return keys[:min(len(keys), limit)], nil
}
