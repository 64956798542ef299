package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/overland-engine/overland/assets"
)

// request asks for a file or, if it has a span, for limit bytes of one.
type request struct {
	address string
	limit   int64
	// span is the value of the Range header.
	span string
	// version keeps the ranges of one version of a file apart from another's in the cache.
	version string
	// latest asks the server even if the cache's copy is fresh.
	latest bool
	// accept judges what the server has sent, and says whether the cache may keep it.
	accept func(*answer) (keep bool, err error)
}

func (r *request) cacheKey() string {
	return strings.Join([]string{r.address, r.span, r.version}, "\n")
}

// answer is a successful response. header has only [keptHeaders].
type answer struct {
	header  http.Header
	body    []byte
	expires time.Time
	// clientID is the id of the client that last received or revalidated the response.
	clientID string
}

// exchange answers from the cache, the server, or the cache once the server has confirmed it.
func (c *Client) exchange(ctx context.Context, r *request) (*answer, error) {
	cached := c.cache.load(r.cacheKey(), r.limit)
	mustRevalidate := r.latest || c.options.Revalidate && cached != nil && cached.clientID != c.id
	if cached != nil && !mustRevalidate && time.Now().Before(cached.expires) {
		return cached, nil
	}
	validated := cached
	if (r.latest || c.options.Revalidate) && cached != nil && cached.header.Get("Etag") == "" {
		// If-Modified-Since misses a change within one second, and a file that is replaced by an older one.
		validated = nil
	}
	got, err := c.send(ctx, r, validated)
	if errors.Is(err, assets.ErrAbsent) && cached != nil {
		c.cache.remove(r.cacheKey())
	}
	if err != nil {
		return nil, err
	}
	got.clientID = c.id
	keep, err := r.accept(got)
	switch {
	case err == nil && keep && got.storable():
		// Rewriting a copy that is stale again at once would gain nothing.
		if cached == nil || time.Now().Before(got.expires) || !got.sameAs(cached) {
			c.cache.store(r.cacheKey(), got)
		}
	case cached != nil:
		c.cache.remove(r.cacheKey())
	}
	return got, err
}

var errTimeout = errors.New("the server took too long to answer")

func (c *Client) send(parent context.Context, r *request, cached *answer) (*answer, error) {
	address, err := parse(r.address)
	if err != nil {
		return nil, err
	}
	server := c.host(address.Host)
	if err := server.enter(parent); err != nil {
		return nil, err
	}
	defer server.leave()

	ctx, cancel := context.WithTimeout(parent, 10*c.options.Timeout)
	defer cancel()
	silence := time.AfterFunc(c.options.Timeout, cancel)
	defer silence.Stop()
	explain := func(err error) error {
		if ctx.Err() != nil {
			return cmp.Or[error](parent.Err(), &assets.TryAgainError{Err: errTimeout})
		}
		return transportError(err)
	}

	outgoing := &http.Request{Method: http.MethodGet, URL: address, Header: c.headers(r, cached)}
	roundTrip := c.http.Do
	if r.latest {
		roundTrip = c.sendUncached
	}
	response, err := roundTrip(outgoing.WithContext(ctx))
	if err != nil {
		return nil, explain(err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotModified && cached != nil {
		return newAnswer(cached.body, cached.header, response.Header), nil
	}
	if err := statusError(response); err != nil {
		if transient, ok := errors.AsType[*assets.TryAgainError](err); ok && server.pause(transient) && c.options.OnPause != nil {
			c.options.OnPause(Label(r.address) + ": " + err.Error())
		}
		// A connection is used again only if its answer was read to the end.
		_, _ = io.CopyN(io.Discard, response.Body, 16<<10)
		return nil, err
	}
	if response.ContentLength > r.limit {
		return nil, r.tooLong(response)
	}
	const mostOnTrust = 16 << 20
	body := bytes.NewBuffer(make([]byte, 0, min(max(response.ContentLength, 0), mostOnTrust)+bytes.MinRead))
	if _, err := body.ReadFrom(io.LimitReader(watched{response.Body, silence, c.options.Timeout}, r.limit+1)); err != nil {
		return nil, explain(err)
	}
	if int64(body.Len()) > r.limit {
		return nil, r.tooLong(response)
	}
	switch {
	case body.Len() == 0:
		return nil, newResponseError(ErrEmptyBody)
	// Any bytes may start a range that is not at offset 0.
	case response.StatusCode == http.StatusOK && isWebPage(body.Bytes()):
		return nil, newResponseError(errWebPage)
	}
	got := newAnswer(body.Bytes(), response.Header)
	if r.span != "" && response.StatusCode == http.StatusOK {
		got.header.Set("Content-Range", fmt.Sprintf("bytes 0-%d/%d", body.Len()-1, body.Len()))
	}
	return got, nil
}

func (c *Client) headers(r *request, cached *answer) http.Header {
	header := http.Header{}
	// In a browser it would need a CORS preflight for each request.
	if !isBrowser {
		header.Set("User-Agent", c.options.UserAgent)
	}
	if r.span != "" {
		header.Set("Range", r.span)
	}
	if cached == nil {
		return header
	}
	if tag := cached.header.Get("Etag"); tag != "" {
		header.Set("If-None-Match", tag)
	} else if modified := cached.header.Get("Last-Modified"); modified != "" {
		header.Set("If-Modified-Since", modified)
	}
	return header
}

var errRangeIgnored = errors.New("the server ignores range requests; use a host that supports them, download the file, or bake a pack")

func (r *request) tooLong(response *http.Response) error {
	if r.span != "" && !strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
		return errRangeIgnored
	}
	if r.span != "" {
		return newResponseError(errWebPage)
	}
	return fmt.Errorf("the response body is larger than the limit of %d bytes", r.limit)
}

// watched puts off a timer for as long as bytes keep coming.
type watched struct {
	body    io.Reader
	silence *time.Timer
	timeout time.Duration
}

func (w watched) Read(p []byte) (int, error) {
	w.silence.Reset(w.timeout)
	return w.body.Read(p)
}

func isWebPage(body []byte) bool {
	return strings.HasPrefix(http.DetectContentType(body), "text/html")
}
