// Package slow makes a server answer late, and counts what it is asked for.
package slow

import (
	"net/http"
	"strconv"
	"sync"
	"time"
)

// Latency is how late each answer is.
const Latency = 100 * time.Millisecond

// Handler delays another, whose answers must state their length. Those may be cached for an hour.
type Handler struct {
	http.Handler

	mutex    sync.Mutex
	requests []request
}

type request struct {
	at    time.Time
	bytes int
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	at := time.Now()
	time.Sleep(Latency)
	w.Header().Set("Cache-Control", "max-age=3600")
	h.Handler.ServeHTTP(w, r)
	bytes, _ := strconv.Atoi(w.Header().Get("Content-Length")) // An error has none.
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.requests = append(h.requests, request{at, bytes})
}

// Traffic counts the requests that came between two moments and have been answered.
func (h *Handler) Traffic(from, to time.Time) (requests, megabytes float64) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, r := range h.requests {
		if !r.at.Before(from) && !r.at.After(to) {
			requests, megabytes = requests+1, megabytes+float64(r.bytes)/1e6
		}
	}
	return requests, megabytes
}
