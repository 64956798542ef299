package web

import (
	"context"
	"errors"
	"io"
	"net/http"
	"syscall/js"
)

// isBrowser is true where requests go through a browser, which has an HTTP cache and enforces CORS.
const isBrowser = true

// sendUncached sends a request that bypasses the browser's cache and replaces its entry. It calls fetch
// itself, because package net/http cannot set the cache mode, and a Cache-Control header would need a
// CORS preflight, which static hosts reject. The request's context must end after the body has been read.
func (c *Client) sendUncached(request *http.Request) (*http.Response, error) {
	controller := js.Global().Get("AbortController").New()
	context.AfterFunc(request.Context(), func() { controller.Call("abort") })
	headers := map[string]any{}
	for name := range request.Header {
		headers[name] = request.Header.Get(name)
	}
	options := map[string]any{"cache": "reload", "headers": headers, "signal": controller.Get("signal")}
	result, err := awaitPromise(js.Global().Call("fetch", request.URL.String(), options))
	if err != nil {
		return nil, err
	}
	response := &http.Response{StatusCode: result.Get("status").Int(), Header: http.Header{}, ContentLength: -1, Body: http.NoBody, Request: request}
	entries := js.Global().Get("Array").Call("from", result.Get("headers"))
	for index := range entries.Length() {
		response.Header.Add(entries.Index(index).Index(0).String(), entries.Index(index).Index(1).String())
	}
	if body := result.Get("body"); body.Truthy() {
		response.Body = io.NopCloser(&streamReader{reader: body.Call("getReader")})
	}
	return response, nil
}

// streamReader reads from a ReadableStreamDefaultReader.
type streamReader struct {
	reader js.Value
	unread []byte
}

func (s *streamReader) Read(buffer []byte) (int, error) {
	for len(s.unread) == 0 {
		chunk, err := awaitPromise(s.reader.Call("read"))
		if err != nil {
			return 0, err
		}
		if chunk.Get("done").Bool() {
			return 0, io.EOF
		}
		s.unread = make([]byte, chunk.Get("value").Length())
		js.CopyBytesToGo(s.unread, chunk.Get("value"))
	}
	byteCount := copy(buffer, s.unread)
	s.unread = s.unread[byteCount:]
	return byteCount, nil
}

// errFetchFailed replaces the browser's message, which may contain the URL.
var errFetchFailed = errors.New("the browser could not complete the request")

func awaitPromise(promise js.Value) (js.Value, error) {
	outcomes := make(chan js.Value, 1)
	callback := js.FuncOf(func(_ js.Value, arguments []js.Value) any {
		outcomes <- arguments[0].Index(0)
		return nil
	})
	defer callback.Release()
	js.Global().Get("Promise").Call("allSettled", []any{promise}).Call("then", callback)
	outcome := <-outcomes
	if outcome.Get("status").String() != "fulfilled" {
		return js.Undefined(), errFetchFailed
	}
	return outcome.Get("value"), nil
}
