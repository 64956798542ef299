package web

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/overland-engine/overland/assets"
)

// MaxFileBytes is the largest file that a [Folder] fetches.
const MaxFileBytes = 1 << 30

// Folder is the files under an address, each fetched whole by a plain GET. It is an [fs.FS] that
// cannot be listed. Package pack fetches from it with each load's context.
type Folder struct {
	client *Client
	root   *url.URL
}

// Folder returns the folder at an address. Its query, if any, is sent with every request.
func (c *Client) Folder(address string) (*Folder, error) {
	root, err := parse(address)
	if err != nil {
		return nil, err
	}
	return &Folder{client: c, root: root}, nil
}

func (f *Folder) address(name string) string {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		parts[i] = url.PathEscape(part)
	}
	return f.root.JoinPath(parts...).String()
}

// Fetch is [Client.Get] for a file of the folder, except that an absent one is [fs.ErrNotExist].
func (f *Folder) Fetch(ctx context.Context, name string, isValid func([]byte) bool) ([]byte, error) {
	return f.fetch(name, func(address string) ([]byte, error) { return f.client.Get(ctx, address, MaxFileBytes, isValid) })
}

// FetchLatest is [Folder.Fetch] with [Client.GetLatest].
func (f *Folder) FetchLatest(ctx context.Context, name string, isValid func([]byte) bool) ([]byte, error) {
	return f.fetch(name, func(address string) ([]byte, error) { return f.client.GetLatest(ctx, address, MaxFileBytes, isValid) })
}

func (f *Folder) fetch(name string, get func(address string) ([]byte, error)) ([]byte, error) {
	if !fs.ValidPath(name) {
		return nil, fs.ErrInvalid
	}
	data, err := get(f.address(name))
	if errors.Is(err, assets.ErrAbsent) {
		return nil, fs.ErrNotExist
	}
	return data, err
}

// Open implements [fs.FS]. Only the client's timeout ends the wait.
func (f *Folder) Open(name string) (fs.File, error) {
	data, err := f.Fetch(context.Background(), name, nil)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return &fetched{Reader: bytes.NewReader(data), name: path.Base(name), size: int64(len(data))}, nil
}

// fetched is a file and its own [fs.FileInfo].
type fetched struct {
	io.Reader
	name string
	size int64
}

func (f *fetched) Stat() (fs.FileInfo, error) { return f, nil }
func (f *fetched) Close() error               { return nil }
func (f *fetched) Name() string               { return f.name }
func (f *fetched) Size() int64                { return f.size }
func (f *fetched) Mode() fs.FileMode          { return 0o444 }
func (f *fetched) ModTime() time.Time         { return time.Time{} }
func (f *fetched) IsDir() bool                { return false }
func (f *fetched) Sys() any                   { return nil }
