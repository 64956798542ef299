package template

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/flight"
)

// Store is a [tiles.Store].
type Store struct {
	client   *web.Client
	template string
	scheme   tiles.Scheme
	evidence absenceEvidence
	absences absenceLog
}

// Open checks a template, without asking the server. {-y} is the row from the south, whatever the scheme.
func Open(client *web.Client, template string, scheme tiles.Scheme) (*Store, error) {
	// A browser's address bar escapes the braces.
	template = strings.NewReplacer("%7B", "{", "%7b", "{", "%7D", "}", "%7d", "}").Replace(template)
	if strings.Contains(template, "{-y}") {
		template, scheme = strings.ReplaceAll(template, "{-y}", "{y}"), tiles.TMS
	}
	s := &Store{client: client, template: template, scheme: scheme}
	for _, needed := range [...]string{"{z}", "{x}", "{y}"} {
		if !strings.Contains(template, needed) {
			return nil, fmt.Errorf("%s: the address has no %s; a URL of tiles needs {z}, {x} and {y}", s.label(), needed)
		}
	}
	if strings.ContainsAny(s.address(caches.RootKey), "{}") {
		return nil, fmt.Errorf("%s: the URL has braces other than {z}, {x} and {y}; substitute a value, such as a for {s}", s.label())
	}
	return s, nil
}

func (s *Store) address(key caches.TileKey) string {
	zoom, x, y := key.Unpack()
	return strings.NewReplacer("{z}", strconv.Itoa(zoom), "{x}", strconv.Itoa(x), "{y}", strconv.Itoa(s.scheme.Row(zoom, y))).Replace(s.template)
}

func (s *Store) label() string { return web.Label(s.address(caches.RootKey)) }

// Metadata implements [tiles.Store].
func (s *Store) Metadata() tiles.Metadata {
	return tiles.Metadata{Label: s.label(), Name: web.Host(s.address(caches.RootKey)), Scheme: s.scheme}
}

// TileName implements [tiles.Store].
func (s *Store) TileName(key caches.TileKey) string {
	zoom, x, y := key.Unpack()
	return fmt.Sprintf("%s/%d/%d/%d", s.label(), zoom, x, s.scheme.Row(zoom, y))
}

// Tile implements [tiles.Store]. HTTP 403 and an empty 200 give [assets.ErrAbsent] only if the server repeats
// them while it still serves another tile.
func (s *Store) Tile(ctx context.Context, key caches.TileKey) ([]byte, error) {
	data, err := s.fetchTile(ctx, key, s.client.Get)
	wasAmbiguous, startTime := isAmbiguous(err), time.Now()
	if wasAmbiguous {
		data, err = s.confirmAbsence(ctx, key, err)
	}
	if errors.Is(err, assets.ErrAbsent) && !flight.IsBackground(ctx) {
		s.absences.add(key, wasAmbiguous && time.Since(startTime) < verificationDelay)
	}
	return data, err
}

// fetchTile makes one request with get, which is a method of s.client.
func (s *Store) fetchTile(ctx context.Context, key caches.TileKey, get func(context.Context, string, int64, func([]byte) bool) ([]byte, error)) ([]byte, error) {
	data, err := get(ctx, s.address(key), tiles.MaxTileBytes, tiles.IsWhole)
	if errors.Is(err, assets.ErrAbsent) {
		s.evidence.hasAbsenceStatus.Store(true)
	}
	if err != nil {
		return nil, err
	}
	if tiles.IsTruncated(data) {
		return nil, &assets.TryAgainError{Err: fmt.Errorf("the server sent an image that is cut short at %d bytes", len(data)), MayPersist: true}
	}
	if tiles.IsWhole(data) {
		s.evidence.knownTile.CompareAndSwap(0, uint64(key))
	}
	return data, nil
}

// Forget implements [tiles.Forgetter].
func (s *Store) Forget(_ context.Context, key caches.TileKey) { s.client.Forget(s.address(key)) }

// Close implements [tiles.Store]. The client is the caller's to close.
func (s *Store) Close() error { return nil }
