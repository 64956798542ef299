//go:build !js

package web

import "net/http"

// isBrowser is true where requests go through a browser, which has an HTTP cache and enforces CORS.
const isBrowser = false

// sendUncached sends a request that no cache on the way may answer without revalidation.
func (c *Client) sendUncached(request *http.Request) (*http.Response, error) {
	request.Header.Set("Cache-Control", "no-cache")
	return c.http.Do(request)
}
