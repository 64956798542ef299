package web

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/overland-engine/overland/assets"
)

// Some servers give these two responses for an absent tile, and others during an outage. Each is returned in
// an [assets.TryAgainError].
var (
	// ErrForbidden is HTTP 403.
	ErrForbidden = errors.New("the server answered 403 Forbidden; check the URL and its key")
	// ErrEmptyBody is HTTP 200 with no body.
	ErrEmptyBody = errors.New("the server answered 200 OK with an empty body")
)

var (
	errWebPage = errors.New("the server sent an HTML web page instead of the file; check the URL, and whether the network requires a login")
	errPastEnd = errors.New("the file ends before the requested range")
)

// newResponseError returns the error for a complete response that is not the requested file.
func newResponseError(err error) error { return &assets.TryAgainError{Err: err, MayPersist: true} }

const (
	// longPause is the Retry-After above which a pause is reported at once.
	longPause = 8 * time.Second
	// maxPause limits the time for which Retry-After is obeyed.
	maxPause = time.Hour
)

// statusError returns nil if the response carries what was asked for.
func statusError(response *http.Response) error {
	code := response.StatusCode
	switch {
	case code == http.StatusOK, code == http.StatusPartialContent && response.Request.Header.Get("Range") != "":
		return nil
	case code == http.StatusNotFound, code == http.StatusGone, code == http.StatusNoContent:
		return assets.ErrAbsent
	case code == http.StatusRequestedRangeNotSatisfiable:
		return errPastEnd
	}
	// The server's reason phrase is not used, because it may repeat the URL.
	err := fmt.Errorf("the server answered %s", strings.TrimSpace(strconv.Itoa(code)+" "+http.StatusText(code)))
	isTransient := code == http.StatusRequestTimeout || code == http.StatusTooEarly || code == http.StatusTooManyRequests || code >= 500
	switch delay := parseRetryAfter(response.Header); {
	case delay > 0 && (isTransient || code == http.StatusForbidden):
		err = fmt.Errorf("%w with Retry-After: %.0f seconds", err, delay.Seconds())
		return &assets.TryAgainError{Err: err, After: min(delay, maxPause), MayPersist: delay > longPause}
	case isTransient:
		return &assets.TryAgainError{Err: err}
	case code == http.StatusForbidden:
		return newResponseError(ErrForbidden)
	case code == http.StatusUnauthorized:
		return fmt.Errorf("%w; check the URL and its key", err)
	}
	return err
}

// parseRetryAfter accepts seconds or an HTTP date. It returns 0 if the header is absent or invalid.
func parseRetryAfter(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if delay, ok := seconds(text); ok {
		return delay
	}
	return untilDate(header, text)
}

// transportError says why an exchange failed, without the address.
func transportError(err error) error {
	if addressed, ok := errors.AsType[*url.Error](err); ok {
		err = addressed.Err
	}
	// Package http puts in quotes whatever it repeats of an address or of a server's words.
	text, _, _ := strings.Cut(err.Error(), `"`)
	plain := errors.New(strings.TrimRight(text, " :"))
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || errors.Is(err, errRedirects) {
		return plain
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		plain = errors.New("the response was cut short")
	}
	return &assets.TryAgainError{Err: plain}
}
