package web

import (
	"bytes"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// keptHeaders are those that matter after the exchange. None of them holds an address.
var keptHeaders = [...]string{"Cache-Control", "Content-Range", "Etag", "Expires", "Last-Modified", "Vary"}

// newAnswer applies each header over the one before, as RFC 9111 has a 304 update what is stored.
func newAnswer(body []byte, headers ...http.Header) *answer {
	a := &answer{header: http.Header{}, body: body}
	for _, header := range headers {
		for _, name := range keptHeaders {
			if values := header.Values(name); len(values) > 0 {
				a.header.Set(name, strings.Join(values, ","))
			}
		}
	}
	latest := headers[len(headers)-1]
	age, _ := seconds(latest.Get("Age"))
	a.expires = time.Now().Add(a.lifetime(latest) - age)
	return a
}

// lifetime is zero unless the server gives one: a guess could show a world that has been replaced.
func (a *answer) lifetime(latest http.Header) time.Duration {
	if _, ok := a.directive("no-cache"); ok {
		return 0
	}
	if value, ok := a.directive("max-age"); ok {
		lifetime, _ := seconds(value)
		return lifetime
	}
	return untilDate(latest, a.header.Get("Expires"))
}

// storable reports whether the answer may be kept, and could ever be used if it were.
func (a *answer) storable() bool {
	if _, forbidden := a.directive("no-store"); forbidden || a.header.Get("Vary") == "*" {
		return false
	}
	return a.validator() != "" || time.Now().Before(a.expires)
}

// validator returns what tells this version of the file from another, if the server gave anything.
func (a *answer) validator() string {
	if tag := a.header.Get("Etag"); tag != "" {
		// Proxies weaken a tag on some answers and not on others.
		return strings.TrimPrefix(tag, "W/")
	}
	return a.header.Get("Last-Modified")
}

func (a *answer) sameAs(other *answer) bool {
	return maps.EqualFunc(a.header, other.header, slices.Equal) && bytes.Equal(a.body, other.body)
}

func (a *answer) directive(name string) (value string, found bool) {
	for part := range strings.SplitSeq(a.header.Get("Cache-Control"), ",") {
		if key, value, _ := strings.Cut(strings.TrimSpace(part), "="); strings.EqualFold(key, name) {
			return strings.Trim(value, `"`), true
		}
	}
	return "", false
}

func seconds(text string) (time.Duration, bool) {
	count, err := strconv.ParseUint(text, 10, 64)
	return time.Duration(min(count, 1<<31)) * time.Second, err == nil
}

// untilDate measures by the server's clock where it can, since ours may be wrong.
func untilDate(header http.Header, date string) time.Duration {
	then, err := http.ParseTime(date)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(then.Sub(now), 0)
}
