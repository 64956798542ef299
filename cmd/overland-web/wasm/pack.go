//go:build js

package main

import (
	"errors"
	"fmt"
	"syscall/js"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/pack"
	"github.com/overland-engine/overland/assets/web"
)

// openPack takes the address of a pack's folder or of its header. It may be relative to the page.
func openPack(address string) (*assets.World, error) {
	address, err := resolve(address)
	if err != nil {
		return nil, err
	}
	folder, err := web.NewClient(web.Options{}).Folder(pack.FolderAddress(address))
	if err != nil {
		return nil, err
	}
	world, err := pack.Open(folder, web.Label(address))
	if transient, ok := errors.AsType[*assets.TryAgainError](err); ok && !transient.MayPersist {
		return nil, fmt.Errorf("%w; check that the host is up and sends Access-Control-Allow-Origin, then reload", err)
	}
	return world, err
}

// resolve also refuses what fetch would, since the browser's own message repeats the whole address.
func resolve(address string) (string, error) {
	url := js.Global().Get("URL")
	if !url.Call("canParse", address, location()).Bool() {
		return "", errors.New("the pack's address is not a valid URL")
	}
	parsed := url.New(address, location())
	if parsed.Get("username").Truthy() || parsed.Get("password").Truthy() {
		return "", errors.New("a browser cannot fetch a URL that has a user or password; put the key in the query")
	}
	return parsed.Get("href").String(), nil
}
