package tiletest

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
)

// Fault may answer for a tile in the server's place, and reports whether it did. asked counts the
// requests for the tile, from 1.
type Fault func(w http.ResponseWriter, key caches.TileKey, asked int) bool

// Server serves tiles on the loopback interface until its test ends.
type Server struct {
	// Template has "secret" for a key, in both its path and its query.
	Template string

	mutex sync.Mutex
	asked map[caches.TileKey]int
}

// Serve serves the files, which may be cached for an hour. The fault may be nil.
func (f Files) Serve(tb testing.TB, scheme tiles.Scheme, fault Fault) *Server {
	s := &Server{asked: map[caches.TileKey]int{}}
	routes := http.NewServeMux()
	routes.HandleFunc("/secret/{z}/{x}/{y}", func(w http.ResponseWriter, r *http.Request) {
		number := func(name string) (n int) {
			for _, digit := range r.PathValue(name) {
				n = 10*n + int(digit-'0')
			}
			return n
		}
		zoom, y := number("z"), number("y")
		if scheme == tiles.TMS {
			y = 1<<zoom - 1 - y
		}
		key := caches.PackTileKey(zoom, number("x"), y)
		s.mutex.Lock()
		s.asked[key]++
		asked := s.asked[key]
		s.mutex.Unlock()
		w.Header().Set("Cache-Control", "max-age=3600")
		if fault != nil && fault(w, key, asked) {
			return
		}
		if data, ok := f[key]; ok {
			_, _ = w.Write(data)
		} else {
			http.NotFound(w, r)
		}
	})
	server := httptest.NewServer(routes)
	tb.Cleanup(server.Close)
	s.Template = server.URL + "/secret/{z}/{x}/{y}?key=secret"
	return s
}

// Asked returns how many times each tile has been asked for.
func (s *Server) Asked() map[caches.TileKey]int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return maps.Clone(s.asked)
}
