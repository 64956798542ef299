package web_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/web"
)

// serve returns an address that has "secret" for a key in every place where one can be.
func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "//", "//user:secret@", 1) + "/secret/file?key=secret"
}

func newClient(t *testing.T, options web.Options) *web.Client {
	client := web.NewClient(options)
	t.Cleanup(client.Close)
	return client
}

func kindOf(err error) string {
	_, passing := errors.AsType[*assets.TryAgainError](err)
	switch {
	case err == nil:
		return "data"
	case errors.Is(err, assets.ErrAbsent):
		return "absent"
	case passing:
		return "try again"
	}
	return "broken"
}

func raw(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if connection, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = connection.Write([]byte(text))
			_ = connection.Close()
		}
	}
}

func TestEachResponseIsOneOfASourcesAnswersAndShowsNoKey(t *testing.T) {
	for response, want := range map[string]string{
		"200 OK\r\n\r\ntile":                                   "data",
		"200 OK\r\n\r\n":                                       "try again",
		"204 x\r\n\r\n":                                        "absent",
		"404 x\r\n\r\nno":                                      "absent",
		"410 x\r\n\r\n":                                        "absent",
		"408 x\r\n\r\n":                                        "try again",
		"429 x\r\n\r\n":                                        "try again",
		"502 bad key secret\r\n\r\n":                           "try again",
		"200 OK\r\nContent-Length: 9\r\n\r\nti":                "try again",
		"secret\r\n\r\n":                                       "try again",
		"302 x\r\nLocation: /secret%zz\r\n\r\n":                "try again",
		"302 x\r\nLocation: /secret\r\n\r\n":                   "broken",
		"403 secret\r\n\r\nsecret":                             "try again",
		"401 secret\r\n\r\nsecret":                             "broken",
		"304 x\r\n\r\n":                                        "broken",
		"206 x\r\n\r\nti":                                      "broken",
		"200 OK\r\n\r\n <HTML>secret":                          "try again",
		"200 OK\r\nContent-Length: 99999999999\r\n\r\n":        "broken",
		"200 OK\r\n\r\n" + strings.Repeat("far too long ", 10): "broken",
	} {
		address := serve(t, raw("HTTP/1.0 "+response))
		_, err := newClient(t, web.Options{}).Get(t.Context(), address, 100, nil)
		if kindOf(err) != want || strings.Contains(fmt.Sprint(err, web.Label(address)), "secret") {
			t.Errorf("%q gave %s: %v; want %s", response, kindOf(err), err, want)
		}
	}
}

func TestAnAddressThatCannotBeUsedShowsNoKey(t *testing.T) {
	closed, untrusted := httptest.NewServer(nil), httptest.NewTLSServer(nil)
	closed.Close()
	defer untrusted.Close()
	for address, want := range map[string]string{closed.URL: "try again", untrusted.URL: "broken", "http://%zz": "broken", "file://": "broken"} {
		_, err := newClient(t, web.Options{}).Get(t.Context(), address+"/secret?key=secret", 100, nil)
		if kindOf(err) != want || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gave %s: %v", address, kindOf(err), err)
		}
	}
}

func TestRequestsNameTheProgramAndNotWhereTheyCameFrom(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/moved" {
			http.Redirect(w, r, "/moved", http.StatusFound)
		}
		_, _ = w.Write([]byte(r.UserAgent() + "|" + r.Referer()))
	})
	for agent, want := range map[string]string{"": "Overland", "Game/1": "Game/1"} {
		got, err := newClient(t, web.Options{UserAgent: agent}).Get(t.Context(), address, 100, nil)
		if !bytes.HasPrefix(got, []byte(want)) || !bytes.HasSuffix(got, []byte("|")) {
			t.Errorf("got %q and %v", got, err)
		}
	}
}

func TestRetryAfterPausesTheWholeHost(t *testing.T) {
	for _, after := range []string{"120", "Sat, 01 Jan 2000 00:02:00 GMT"} {
		var requests atomic.Int64
		address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.Header().Set("Date", "Sat, 01 Jan 2000 00:00:00 GMT")
			w.Header().Set("Retry-After", after)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		var messages []string
		client := newClient(t, web.Options{OnPause: func(message string) { messages = append(messages, message) }})
		for _, file := range []string{"", "&other"} {
			_, err := client.Get(t.Context(), address+file, 100, nil)
			if passing, ok := errors.AsType[*assets.TryAgainError](err); !ok || passing.After <= time.Minute || passing.After > 2*time.Minute || requests.Load() != 1 {
				t.Errorf("%s gave %#v after %d requests", after, err, requests.Load())
			}
		}
		if len(messages) != 1 || !strings.Contains(messages[0], "Retry-After: 120 seconds") || strings.Contains(messages[0], "secret") {
			t.Errorf("OnPause received %q; expected one message with the delay", messages)
		}
	}
}

func TestASilentServerTimesOut(t *testing.T) {
	for _, sent := range []string{"", "the start"} {
		address := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if sent != "" {
				_, _ = w.Write([]byte(sent))
				_ = http.NewResponseController(w).Flush()
			}
			<-r.Context().Done()
		})
		_, err := newClient(t, web.Options{Timeout: 20 * time.Millisecond}).Get(t.Context(), address, 100, nil)
		if kindOf(err) != "try again" || !strings.Contains(err.Error(), "too long") {
			t.Errorf("after %q it gave %v", sent, err)
		}
	}
}

func TestRequestsWaitForAConnectionAndCanBeCancelled(t *testing.T) {
	const limit = 3
	arrived := make(chan struct{}, 20)
	address := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		arrived <- struct{}{}
		<-r.Context().Done()
	})
	client := newClient(t, web.Options{Connections: limit})
	get := func(ctx context.Context) {
		if _, err := client.Get(ctx, address, 100, nil); !errors.Is(err, ctx.Err()) {
			t.Errorf("got %v", err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	var group sync.WaitGroup
	for range limit {
		group.Go(func() { get(ctx) })
		<-arrived
	}
	brief, stop := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer stop()
	if get(brief); len(arrived) > 0 {
		t.Error("a request went beyond the limit")
	}
	cancel()
	group.Wait()
}

func TestAFolderIsAFileSystem(t *testing.T) {
	folder, err := newClient(t, web.Options{}).Folder(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "missing") {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write([]byte(r.RequestURI + r.Header.Get("Range")))
	}))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := fs.ReadFile(folder, "a/100% b"); string(got) != "/secret/file/a/100%25%20b?key=secret" {
		t.Errorf("got %q and %v", got, err)
	}
	for name, want := range map[string]error{"missing": fs.ErrNotExist, "../up": fs.ErrInvalid} {
		if _, err := folder.Open(name); !errors.Is(err, want) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestRangesTreatAnOutageAsTransientAndNotAsAReplacement(t *testing.T) {
	content := strings.Repeat("0123456789", 10)
	for name, respond := range map[string]http.HandlerFunc{
		"HTML":      raw("HTTP/1.0 200 OK\r\n\r\n<html>"),
		"empty":     raw("HTTP/1.0 200 OK\r\n\r\n"),
		"403":       raw("HTTP/1.0 403 x\r\n\r\n"),
		"404":       raw("HTTP/1.0 404 x\r\n\r\n"),
		"truncated": raw("HTTP/1.0 206 x\r\nEtag: \"1\"\r\nContent-Range: bytes 50-59/100\r\n\r\n012"),
	} {
		var isFailing atomic.Bool
		address := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if isFailing.Load() {
				respond(w, r)
				return
			}
			w.Header().Set("Etag", `"1"`)
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
		})
		ranges, err := newClient(t, web.Options{CacheDir: t.TempDir()}).OpenRanges(t.Context(), address, 10)
		if err != nil || ranges.GetSize() != 100 || ranges.GetValidator() != `"1"` {
			t.Fatalf("OpenRanges = %+v, %v; expected 100 bytes and the ETag", ranges, err)
		}
		isFailing.Store(true)
		if _, err := ranges.ReadRange(t.Context(), 50, 10); kindOf(err) != "try again" {
			t.Errorf("%s: error = %v; expected a TryAgainError", name, err)
		}
		isFailing.Store(false)
		if data, err := ranges.ReadRange(t.Context(), 50, 10); string(data) != content[50:60] {
			t.Errorf("%s: ReadRange after the outage = %q, %v", name, data, err)
		}
	}
}

func TestAWrongRangeIsNeverUsed(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Range", "bytes 0-3/100")
		w.WriteHeader(http.StatusPartialContent)
		_, _ = w.Write([]byte("head"))
	})
	ranges, err := newClient(t, web.Options{}).OpenRanges(t.Context(), address, 4)
	if err != nil {
		t.Fatal(err)
	}
	for offset, says := range map[int64]string{50: "another part", 98: "ends before"} {
		if got, err := ranges.ReadRange(t.Context(), offset, 4); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("at %d it gave %q and %v", offset, got, err)
		}
	}
}
