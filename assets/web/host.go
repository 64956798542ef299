package web

import (
	"context"
	"sync"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/internal/flight"
)

// host holds the limits that all requests to one server share.
type host struct {
	turns flight.Turns

	mutex sync.Mutex
	// pausedUntil is set by Retry-After, which speaks for the server and not for one file.
	pausedUntil time.Time
	// pauseCause is the failure that set pausedUntil.
	pauseCause assets.TryAgainError
}

func (c *Client) host(name string) *host {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	h := c.hosts[name]
	if h == nil {
		h = new(host)
		h.turns.SetLimit(c.options.Connections)
		c.hosts[name] = h
	}
	return h
}

// enter waits for a turn, which the most needed load gets first. Unless it fails, leave must follow.
func (h *host) enter(ctx context.Context) error {
	if err := h.turns.Enter(ctx); err != nil {
		return err
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if left := time.Until(h.pausedUntil); left > 0 {
		h.leave()
		err := h.pauseCause
		err.After = left
		return &err
	}
	return nil
}

func (h *host) leave() { h.turns.Leave() }

// pause fails all requests for cause.After, and reports whether that starts a long pause.
func (h *host) pause(cause *assets.TryAgainError) bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	until := time.Now().Add(cause.After)
	isNew := until.Sub(h.pausedUntil) > longPause
	if until.After(h.pausedUntil) {
		h.pausedUntil = until
		h.pauseCause = *cause
	}
	return isNew && cause.After > longPause
}
