//go:build !race && !js

package main

import (
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/overland-engine/overland/assets/pack"
)

func TestBrowserRefetchesCachedBadResponses(t *testing.T) {
	browser := startChromium(t)
	page := startServing(t)
	files := http.FileServer(http.Dir(bakeColours(t)))
	var mutex sync.Mutex
	requestCounts := map[string]int{}
	// The first two responses for each file are bad, and the browser may cache every response for an hour.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Errorf("method = %s; expected no CORS preflight", r.Method)
		}
		mutex.Lock()
		requestCounts[r.URL.Path]++
		requestCount := requestCounts[r.URL.Path]
		mutex.Unlock()
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Cache-Control", "max-age=3600")
		switch directory, _, _ := strings.Cut(r.URL.Path[1:], "/"); {
		case requestCount > 2:
			files.ServeHTTP(w, r)
		case directory == "terrain":
			w.WriteHeader(http.StatusNotFound)
		case directory == "cells":
			w.WriteHeader(http.StatusForbidden)
		case directory == "imagery":
			_, _ = io.WriteString(w, "OVLD")
		case directory != "models":
			_, _ = io.WriteString(w, "<!DOCTYPE html><p>Log in")
		}
	}))
	t.Cleanup(server.Close)

	tab := openTab(browser, t, width, height)
	var firstHeaderRequestCount int
	for visit := range 2 {
		tab.visit(page+"?pack="+url.QueryEscape(server.URL+"/"), "settled")
		expect(t, tab.picture(),
			sight{"red ground", image.Rect(0, height*6/10, width*4/10, height*7/10), 0.9, func(r, g, b int) bool { return r > 2*g && r > 2*b }},
			sight{"a magenta house", image.Rect(0, height/4, width/2, height/2), 0.2, func(r, g, b int) bool { return r > 2*g+20 && b > 2*g+20 }})
		mutex.Lock()
		headerRequestCount := requestCounts["/"+pack.HeaderName]
		if visit > 0 && headerRequestCount != firstHeaderRequestCount+1 {
			t.Errorf("header request count = %d; expected one more than the first visit's %d", headerRequestCount, firstHeaderRequestCount)
		}
		firstHeaderRequestCount = headerRequestCount
		for path, requestCount := range requestCounts {
			if requestCount != 3 && path != "/"+pack.HeaderName {
				t.Errorf("%s: request count = %d; expected 3, after which the file is cached", path, requestCount)
			}
		}
		mutex.Unlock()
	}
}
