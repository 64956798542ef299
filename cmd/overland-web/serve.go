package main

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"
)

// packPath is where a local pack is served, relative to the page.
const packPath = "pack/"

// routes serves the page's folder, and a pack's unless that is "".
func routes(pageDir, packDir string) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServer(http.Dir(pageDir)))
	if packDir != "" {
		mux.Handle("GET /"+packPath, http.StripPrefix("/"+packPath, http.FileServer(http.Dir(packDir))))
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The next run may serve another build or another pack, older or newer, at this address.
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

// serve answers until ctx ends.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
