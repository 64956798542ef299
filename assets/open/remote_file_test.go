package open

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/overland-engine/overland/assets/web"
)

// rangeServer serves content with the ETag revision, after failureCount responses with status 503.
type rangeServer struct {
	content                              []byte
	revision, requestCount, failureCount atomic.Int64
	url                                  string
	client                               *web.Client
}

func newRangeServer(t *testing.T) *rangeServer {
	s := &rangeServer{content: make([]byte, 2*remoteChunkBytes+1000), client: web.NewClient(web.Options{})}
	_, _ = rand.NewChaCha8([32]byte{}).Read(s.content)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requestCount.Add(1)
		switch {
		case r.URL.Path != "/dem.tif":
			http.NotFound(w, r)
		case s.failureCount.Add(-1) >= 0:
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			w.Header().Set("Etag", strconv.Quote(strconv.FormatInt(s.revision.Load(), 10)))
			http.ServeContent(w, r, "dem.tif", time.Time{}, bytes.NewReader(s.content))
		}
	}))
	t.Cleanup(server.Close)
	t.Cleanup(s.client.Close)
	s.url = server.URL + "/dem.tif?key=secret"
	return s
}

func (s *rangeServer) openFile(t *testing.T) *remoteFile {
	t.Helper()
	file, err := openRemoteFile(t.Context(), s.client, newChunkCache(), s.url)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestRemoteFileCoalescesReadsAndRetries(t *testing.T) {
	server := newRangeServer(t)
	server.failureCount.Store(1)
	file := server.openFile(t)
	server.requestCount.Store(0)
	server.failureCount.Store(1)
	var content bytes.Buffer
	_, err := io.CopyBuffer(struct{ io.Writer }{&content}, file, make([]byte, 777))
	if err != nil || !bytes.Equal(content.Bytes(), server.content) {
		t.Errorf("read %d bytes with error %v, expected the server's %d", content.Len(), err, len(server.content))
	}
	if count := server.requestCount.Load(); count != 4 {
		t.Errorf("request count = %d, expected 3 chunks and 1 retry", count)
	}
}

func TestRemoteFileDetectsReplacement(t *testing.T) {
	server := newRangeServer(t)
	file := server.openFile(t)
	if version := server.openFile(t).version; version != file.version {
		t.Errorf("version of the unchanged file = %q, expected %q", version, file.version)
	}
	server.revision.Add(1)
	if _, err := file.ReadAt(make([]byte, 1), remoteChunkBytes); !errors.Is(err, web.ErrReplaced) {
		t.Errorf("error = %v, expected web.ErrReplaced", err)
	}
	if version := server.openFile(t).version; version == file.version {
		t.Errorf("version = %q after the ETag changed, expected another", version)
	}
}

func TestRemoteFileErrorOmitsKey(t *testing.T) {
	server := newRangeServer(t)
	_, err := openRemoteFile(t.Context(), server.client, newChunkCache(), strings.Replace(server.url, "dem", "absent", 1))
	if expected := web.Label(server.url) + ": the server has no such file"; err == nil || err.Error() != expected {
		t.Errorf("error = %v, expected %q", err, expected)
	}
}
