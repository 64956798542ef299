package web

import (
	"errors"
	"net/url"
	"strings"
)

var errAddress = errors.New("the address is not a valid http or https URL")

func parse(address string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errAddress
	}
	return parsed, nil
}

// Host returns the host and port of an address, or "URL" if it is not valid.
func Host(address string) string {
	parsed, err := parse(address)
	if err != nil {
		return "URL"
	}
	return parsed.Host
}

// Label names an address for a message by its host alone. The user, the path and the query are left
// out, as services put keys in all three.
func Label(address string) string { return Host(address) + "/…" }

// FileName returns the last part of an address's path.
func FileName(address string) string {
	parsed, err := parse(address)
	if err != nil {
		return ""
	}
	return parsed.Path[strings.LastIndexByte(parsed.Path, '/')+1:]
}

// IsURL reports whether source is a URL and not a path.
func IsURL(source string) bool { return strings.Contains(source, "://") }

// LabelSource returns [Label] of source if it is a URL, and source itself if it is a path.
func LabelSource(source string) string {
	if IsURL(source) {
		return Label(source)
	}
	return source
}
