package web

import (
	"bytes"
	"net/http"
	"testing"
)

func FuzzCacheEntry(f *testing.F) {
	seed, _ := encodeEntry(newAnswer([]byte("tile\n"), http.Header{"Etag": {`"1"`}}))
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		if a := decodeEntry(data); a != nil && !bytes.Contains(data, a.body) {
			t.Errorf("got %q", a.body)
		}
		written, err := encodeEntry(newAnswer(data, http.Header{"Etag": {string(data)}}))
		if a := decodeEntry(written); err != nil || len(data) > 0 && !bytes.Equal(a.body, data) {
			t.Errorf("%q came back as %+v, with %v", data, a, err)
		}
	})
}

func FuzzHeaders(f *testing.F) {
	f.Add(`no-cache, max-age="60"`, "Sat, 01 Jan 2000 00:02:00 GMT", "bytes 0-3/100")
	f.Fuzz(func(t *testing.T, control, when, span string) {
		header := http.Header{"Cache-Control": {control}, "Expires": {when}, "Retry-After": {when}, "Age": {when}, "Content-Range": {span}}
		a := newAnswer(nil, header)
		if wait := parseRetryAfter(header); wait < 0 || a.lifetime(header) < 0 || a.version() == "" {
			t.Errorf("it waits %v and lives %v", wait, a.lifetime(header))
		}
	})
}
