package web_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

// fetch gets a file as a new process would.
func fetch(t *testing.T, dir, address, want string) {
	t.Helper()
	if got, err := newClient(t, web.Options{CacheDir: dir}).Get(t.Context(), address, 100, nil); string(got) != want {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func TestTheCacheObeysTheServer(t *testing.T) {
	const tag, old = "Etag: \"1\"\n", "Sat, 01 Jan 2000 00:00:00 GMT"
	for headers, want := range map[string]string{
		"":                                             "sent sent",
		"Cache-Control: public, MAX-AGE=60":            "sent",
		"Cache-Control: max-age=60\nAge: 61":           "sent sent",
		"Cache-Control: max-age=60\nVary: *":           "sent sent",
		"Date: " + old + "\nExpires: " + old:           "sent sent",
		"Expires: Fri, 01 Jan 2100 00:00:00 GMT":       "sent",
		"Last-Modified: " + old:                        "sent confirmed",
		tag:                                            "sent confirmed",
		tag + "Cache-Control: max-age=60, no-cache":    "sent confirmed",
		tag + "Cache-Control: max-age=60, no-store":    "sent sent",
		tag + "Cache-Control: max-age=0\nExpires: bad": "sent confirmed",
	} {
		exchanges := make(chan string, 2)
		address := serve(t, func(w http.ResponseWriter, r *http.Request) {
			for line := range strings.Lines(headers) {
				name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
				w.Header().Set(name, value)
			}
			if r.Header.Get("If-None-Match") == `"1"` || r.Header.Get("If-Modified-Since") == old {
				exchanges <- " confirmed"
				w.WriteHeader(http.StatusNotModified)
				return
			}
			exchanges <- " sent"
			_, _ = w.Write([]byte("tile"))
		})
		dir, got := t.TempDir(), ""
		fetch(t, dir, address, "tile")
		fetch(t, dir, address, "tile")
		for len(exchanges) > 0 {
			got += <-exchanges
		}
		if got[1:] != want {
			t.Errorf("with %q it was%s, want %s", headers, got, want)
		}
		if kept := fmt.Sprint(packtest.Files(t, dir)); strings.Contains(kept, "secret") || want == "sent sent" && kept != "map[]" {
			t.Errorf("with %q it kept %q", headers, kept)
		}
	}
}

func TestAChangedOrDamagedCopyIsFetchedAgain(t *testing.T) {
	var version atomic.Int64
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Etag", fmt.Sprintf(`"%d"`, version.Load()))
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(fmt.Sprint("tile", version.Load())))
	})
	dir := t.TempDir()
	fetch(t, dir, address, "tile0")
	version.Store(1)
	fetch(t, dir, address, "tile1")
	for name, text := range packtest.Files(t, dir) {
		testinput.Write(t, filepath.Join(dir, name), strings.Replace(text, "tile", "mile", 1))
	}
	fetch(t, dir, address, "tile1")
	fetch(t, filepath.Join(testinput.Write(t, filepath.Join(dir, "file"), ""), "not a folder"), address, "tile1")
}

func TestTheCacheStaysWithinItsSizeAndKeepsWhatIsUsed(t *testing.T) {
	const limit = 200 << 10
	var favourites atomic.Int64
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("favourite") {
			favourites.Add(1)
		}
		w.Header().Set("Cache-Control", "max-age=3600")
		_, _ = w.Write(bytes.Repeat([]byte{1}, 7000))
	})
	dir := t.TempDir()
	other := testinput.Write(t, filepath.Join(dir, "notes.http"), "not the cache's")
	client := newClient(t, web.Options{CacheDir: dir, CacheBytes: limit})
	for round := range 30 {
		var group sync.WaitGroup
		for _, file := range []string{"&favourite", fmt.Sprint("&", round), fmt.Sprint("&", round), fmt.Sprint("&and", round)} {
			group.Go(func() {
				if data, err := client.Get(t.Context(), address+file, 1<<20, nil); len(data) != 7000 {
					t.Errorf("got %d bytes and %v", len(data), err)
				}
			})
		}
		group.Wait()
		size := 0
		for _, text := range packtest.Files(t, dir) {
			size += len(text)
		}
		if size > limit {
			t.Fatalf("the cache takes %d bytes", size)
		}
	}
	if _, err := os.Stat(other); err != nil || favourites.Load() != 1 {
		t.Errorf("got %v, and the favourite was fetched %d times", err, favourites.Load())
	}
}

func TestRevalidateIgnoresMaxAgeOncePerClient(t *testing.T) {
	for _, hasETag := range []bool{true, false} {
		var version, requestCount, conditionalCount atomic.Int64
		address := serve(t, func(w http.ResponseWriter, r *http.Request) {
			requestCount.Add(1)
			if r.Header.Get("If-None-Match") != "" {
				conditionalCount.Add(1)
			}
			w.Header().Set("Cache-Control", "max-age=3600")
			if hasETag {
				w.Header().Set("Etag", fmt.Sprintf(`"%d"`, version.Load()))
			}
			// Every version has the same modification time.
			http.ServeContent(w, r, "", time.Unix(1e9, 0), strings.NewReader(fmt.Sprint("tile", version.Load())))
		})
		directory := t.TempDir()
		fetch(t, directory, address, "tile0")
		version.Store(1)
		fetch(t, directory, address, "tile0")
		for range 2 {
			client := newClient(t, web.Options{CacheDir: directory, Revalidate: true})
			for range 3 {
				if body, err := client.Get(t.Context(), address, 100, nil); string(body) != "tile1" {
					t.Errorf("hasETag = %v: Get = %q, %v; expected tile1", hasETag, body, err)
				}
			}
		}
		if requestCount.Load() != 3 || hasETag && conditionalCount.Load() != 2 {
			t.Errorf("hasETag = %v: %d requests, %d conditional; expected 3, and 2 with an ETag", hasETag, requestCount.Load(), conditionalCount.Load())
		}
	}
}
