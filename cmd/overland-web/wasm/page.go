//go:build js

package main

import (
	"bytes"
	"io"
	"syscall/js"
)

// state is the data-state of the page's body.
type state string

const (
	streaming state = "streaming"
	settled   state = "settled"
	failed    state = "failed"
)

// show calls the function of that name in page.js.
func show(s state, message string) { js.Global().Call("show", string(s), message) }

func document() js.Value { return js.Global().Get("document") }
func location() js.Value { return js.Global().Get("location") }

func setTitle(title string) { document().Set("title", title) }

// parameter returns a value from the page's query, or "".
func parameter(name string) string {
	value := js.Global().Get("URLSearchParams").New(location().Get("search")).Call("get", name)
	if value.IsNull() {
		return ""
	}
	return value.String()
}

// download hands the player a file.
func download(name string, write func(io.Writer) error) error {
	var file bytes.Buffer
	if err := write(&file); err != nil {
		return err
	}
	data := js.Global().Get("Uint8Array").New(file.Len())
	js.CopyBytesToJS(data, file.Bytes())
	url := js.Global().Get("URL")
	address := url.Call("createObjectURL", js.Global().Get("Blob").New([]any{data}))
	defer url.Call("revokeObjectURL", address)
	link := document().Call("createElement", "a")
	link.Set("href", address)
	link.Set("download", name)
	link.Call("click")
	return nil
}
