package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"sync"
	"time"
)

// Options adjust a [Client]. The zero value is ready to use.
type Options struct {
	// CacheDir is the folder in which answers are kept between runs. Empty keeps none, as suits a
	// browser, which has a cache of its own. Processes may share it.
	CacheDir string
	// CacheBytes bounds that folder. Zero means 256 MiB.
	CacheBytes int64
	// Connections is the most requests under way to one host. More sharpens the view sooner over a
	// slow link, and asks more of the server. Zero means 16.
	Connections int
	// Timeout is how long a server may send nothing. A whole answer may take ten times as long.
	// Zero means 15 s.
	Timeout time.Duration
	// UserAgent should name the game, as public tile servers require. Empty names Overland.
	// A browser sends its own.
	UserAgent string
	// Revalidate makes the client ignore the lifetime of every cached response that it has not itself
	// received or revalidated, as a bake must. That costs one request for each file.
	Revalidate bool
	// OnPause, if set, receives a one-line message when a server's Retry-After header starts a pause of
	// more than 8 s. A bake waits for such a pause in silence otherwise. It is called from any goroutine.
	OnPause func(message string)
}

const defaultUserAgent = "Overland (+https://github.com/overland-engine/overland)"

// Client makes requests within shared limits. It is safe for concurrent use.
type Client struct {
	options Options
	http    http.Client
	cache   *diskCache
	// id marks the cache entries that this client has received or revalidated.
	id string

	mutex sync.Mutex
	hosts map[string]*host
}

// NewClient returns a client. It touches neither the network nor the disk until it is used.
func NewClient(options Options) *Client {
	options.Connections = cmp.Or(max(options.Connections, 0), 16)
	options.Timeout = cmp.Or(max(options.Timeout, 0), 15*time.Second)
	options.UserAgent = cmp.Or(options.UserAgent, defaultUserAgent)
	c := &Client{
		options: options,
		cache:   &diskCache{dir: options.CacheDir, limit: cmp.Or(max(options.CacheBytes, 0), 256<<20)},
		id:      rand.Text(),
		hosts:   map[string]*host{},
	}
	c.http.CheckRedirect = followRedirect
	// With no dialer of its own, a transport in a browser uses fetch.
	c.http.Transport = &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		MaxConnsPerHost:     options.Connections,
		MaxIdleConnsPerHost: options.Connections,
		IdleConnTimeout:     time.Minute,
		TLSHandshakeTimeout: options.Timeout,
	}
	return c
}

// Close drops the connections that are not in use.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Get returns a file of at most limit bytes, which the caller must not modify. HTTP 404, 410 and 204 give
// [assets.ErrAbsent]. An empty body and an HTML page are transient failures, as is [ErrForbidden]. The
// file is cached only if isValid is nil or returns true for it.
func (c *Client) Get(ctx context.Context, address string, limit int64, isValid func([]byte) bool) ([]byte, error) {
	body, err := c.get(ctx, &request{address: address, limit: limit}, isValid)
	if isBrowser && ctx.Err() == nil && !errors.Is(err, errTimeout) && (err != nil || isValid != nil && !isValid(body)) {
		// The browser caches any response whose headers allow it, and would return this one to every retry.
		return c.GetLatest(ctx, address, limit, isValid)
	}
	return body, err
}

// GetLatest is [Client.Get], but revalidates a cached copy even if it is fresh. That includes the copies in
// proxies and in the browser's cache.
func (c *Client) GetLatest(ctx context.Context, address string, limit int64, isValid func([]byte) bool) ([]byte, error) {
	return c.get(ctx, &request{address: address, limit: limit, latest: true}, isValid)
}

func (c *Client) get(ctx context.Context, r *request, isValid func([]byte) bool) ([]byte, error) {
	r.accept = func(a *answer) (bool, error) { return isValid == nil || isValid(a.body), nil }
	response, err := c.exchange(ctx, r)
	if err != nil {
		return nil, err
	}
	return response.body, nil
}

// Forget takes a file that has proved to be broken out of the disk cache.
func (c *Client) Forget(address string) { c.cache.remove((&request{address: address}).cacheKey()) }

var errRedirects = errors.New("the server redirects without end")

func followRedirect(next *http.Request, earlier []*http.Request) error {
	// The referrer would hand the address, and any key in it, to another host.
	next.Header.Del("Referer")
	if len(earlier) >= 10 {
		return errRedirects
	}
	return nil
}
