package main

import (
	"bytes"
	"embed"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/overland-engine/overland/bench/internal/slow"
)

//go:embed page
var page embed.FS

// server serves tiles late, and the page at once. It speaks HTTP/2, since over HTTP/1.1 a browser
// makes only six requests at a time.
type server struct {
	*httptest.Server
	tiles slow.Handler
}

func serve(files map[string][]byte, mapLibreFolder string) *server {
	s := new(server)
	s.tiles.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if data, found := files[r.URL.Path]; found {
			http.ServeContent(w, r, r.URL.Path, time.Time{}, bytes.NewReader(data))
		} else {
			http.NotFound(w, r)
		}
	})
	routes := http.NewServeMux()
	routes.Handle("/heights/", &s.tiles)
	routes.Handle("/hillshade/", &s.tiles)
	routes.Handle("/page/", http.FileServerFS(page))
	routes.Handle("/maplibre/", http.StripPrefix("/maplibre", http.FileServer(http.Dir(mapLibreFolder))))
	s.Server = httptest.NewUnstartedServer(routes)
	// Both sides drop the spare connections that they opened before learning of HTTP/2.
	s.EnableHTTP2, s.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	s.StartTLS()
	return s
}

// traffic counts the requests for tiles between two moments, in Unix milliseconds.
func (s *server) traffic(from, to float64) (requests, megabytes float64) {
	return s.tiles.Traffic(time.UnixMilli(int64(from)), time.UnixMilli(int64(to)))
}
