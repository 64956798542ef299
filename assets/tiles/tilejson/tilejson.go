package tilejson

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/assets/tiles/folder"
	"github.com/overland-engine/overland/assets/tiles/template"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/internal/fileerror"
	"github.com/overland-engine/overland/internal/retry"
)

// Open reads the document at source, a path or a URL, and opens its tiles. The document's zooms and bounds
// narrow those of options. scheme, if not empty, overrides the document's. Errors name the document. The
// client is the caller's to close.
func Open(ctx context.Context, client *web.Client, source string, scheme tiles.Scheme, options tiles.Options) (*tiles.Pyramid, error) {
	label := source
	if web.IsURL(source) {
		label = web.Label(source)
		// A last path segment with no extension may be a key.
		if name := web.FileName(source); strings.HasSuffix(strings.ToLower(name), "json") {
			label += "/" + name
		}
	}
	d, err := readDocument(ctx, client, source)
	if err != nil {
		return nil, fileerror.Name(label, err)
	}
	if options, err = d.narrowOptions(options); err != nil {
		return nil, fileerror.Name(label, err)
	}
	d.metadata.Label = label
	d.metadata.Scheme = cmp.Or(scheme, d.metadata.Scheme, tiles.XYZ)
	store, err := d.openStore(client, source)
	if err != nil {
		return nil, fileerror.Name(label, fmt.Errorf("tiles[0]: %w", err))
	}
	return tiles.Open(ctx, store, options)
}

func readDocument(ctx context.Context, client *web.Client, source string) (*document, error) {
	if !web.IsURL(source) {
		file, err := os.Open(source)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		data, err := io.ReadAll(io.LimitReader(file, tiles.MaxMetadataBytes+1))
		if err != nil {
			return nil, err
		}
		return parseDocument(source, data)
	}
	name := web.FileName(source)
	// A 404 usually means a wrong URL, so it is retried for a shorter time.
	const notFoundTimeout = 1400 * time.Millisecond
	notFoundDeadline := time.Now().Add(notFoundTimeout)
	d, err := retry.For(ctx, retry.Opening, func() (*document, error) {
		data, err := client.Get(ctx, source, tiles.MaxMetadataBytes, func(data []byte) bool {
			_, err := parseDocument(name, data)
			return err == nil
		})
		if errors.Is(err, assets.ErrAbsent) && time.Now().Before(notFoundDeadline) {
			err = &assets.TryAgainError{Err: err}
		}
		if err != nil {
			return nil, err
		}
		d, err := parseDocument(name, data)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			err = &assets.TryAgainError{Err: err}
		}
		return d, err
	})
	if errors.Is(err, assets.ErrAbsent) {
		err = errors.New("the server has no such file; check the URL")
	}
	return d, err
}

// directoryTemplate matches the layout that package folder reads. Its group is the directory.
var directoryTemplate = regexp.MustCompile(`^([^{}]*/)?\{z\}/\{x\}/\{-?y\}[^/{}]*$`)

// openStore opens the document's template, which is relative to source.
func (d *document) openStore(client *web.Client, source string) (tiles.Store, error) {
	location := d.template
	if web.IsURL(source) || web.IsURL(location) && !strings.HasPrefix(location, "file://") {
		location, err := resolveTemplate(source, location)
		if err != nil {
			return nil, err
		}
		store, err := template.Open(client, location, d.metadata.Scheme)
		return remoteStore{store, d.metadata}, err
	}
	location, _, _ = strings.Cut(strings.ReplaceAll(strings.TrimPrefix(location, "file://"), `\`, "/"), "?")
	match := directoryTemplate.FindStringSubmatch(location)
	if match == nil {
		return nil, fmt.Errorf("the path %.80q is not supported; local tiles must be laid out as {z}/{x}/{y}", location)
	}
	if strings.Contains(location, "{-y}") {
		d.metadata.Scheme = tiles.TMS
	}
	directory := match[1]
	if unescaped, err := url.PathUnescape(directory); err == nil {
		directory = unescaped
	}
	if directory = filepath.FromSlash(directory); !filepath.IsAbs(directory) {
		directory = filepath.Join(filepath.Dir(source), directory)
	}
	// A game may change its working directory while it streams.
	absolute, err := filepath.Abs(directory)
	if err == nil {
		_, err = os.Stat(absolute)
	}
	if err != nil {
		return nil, fileerror.Name(directory, err)
	}
	store, err := folder.Open(os.DirFS(absolute), directory, d.metadata.Scheme)
	if err != nil {
		return nil, err
	}
	if own := store.Metadata(); d.metadata.Encoding == "" {
		own.Label, own.Name, own.Attribution = d.metadata.Label, d.metadata.Name, cmp.Or(d.metadata.Attribution, own.Attribution)
		d.metadata = own
	}
	return localStore{store, d.metadata}, nil
}

// resolveTemplate returns the absolute URL template for a reference in the document at source. A relative
// reference with no query keeps the document's query, which may hold a key, if the host is the same.
func resolveTemplate(source, reference string) (string, error) {
	if scheme, _, found := strings.Cut(reference, "://"); found && !strings.ContainsAny(scheme, "/?") {
		if !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https") {
			return "", fmt.Errorf("the URL scheme is %.20q; expected http or https", scheme)
		}
		return reference, nil
	}
	base, err := url.Parse(source)
	var resolved *url.URL
	if err == nil {
		resolved, err = base.Parse(reference)
	}
	if err != nil {
		return "", errors.New("the template is not a valid URL") // The cause would repeat the URL.
	}
	if resolved.Host == base.Host {
		resolved.RawQuery = cmp.Or(resolved.RawQuery, base.RawQuery)
	}
	return resolved.String(), nil
}

// remoteStore and localStore replace a store's metadata with the document's.
type (
	remoteStore struct {
		*template.Store
		metadata tiles.Metadata
	}
	localStore struct {
		*folder.Store
		metadata tiles.Metadata
	}
)

func (s remoteStore) Metadata() tiles.Metadata { return s.metadata }
func (s localStore) Metadata() tiles.Metadata  { return s.metadata }
