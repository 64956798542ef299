package open

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/overland-engine/overland/assets/internal/filetype"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/assets/tiles/folder"
	"github.com/overland-engine/overland/assets/tiles/mbtiles"
	"github.com/overland-engine/overland/assets/tiles/pmtiles"
	"github.com/overland-engine/overland/assets/tiles/template"
	"github.com/overland-engine/overland/assets/tiles/tilejson"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/internal/fileerror"
)

// openPyramid lets the keys override the options.
func openPyramid(ctx context.Context, client *web.Client, keys manifest.Tiles, options tiles.Options) (*tiles.Pyramid, error) {
	options.Encoding, options.MaxZoom = tiles.Encoding(keys.Encoding), keys.MaxZoom
	if f := keys.EncodingFactors; f != nil {
		options.EncodingFactors = tiles.EncodingFactors{Red: f[0], Green: f[1], Blue: f[2], BaseShift: f[3]}
	}
	if b := keys.Bounds; b != nil {
		options.Bounds = tiles.Bounds{West: b[0], South: b[1], East: b[2], North: b[3]}
	}
	if kind := kindOf(keys.Source); kind == tileJSON || kind == tileJSONOrPackURL {
		return tilejson.Open(ctx, client, keys.Source, tiles.Scheme(keys.Scheme), options)
	}
	store, err := openStore(ctx, client, keys.Source, tiles.Scheme(keys.Scheme))
	if err != nil {
		if description := filetype.DescribeFile(keys.Source); description != "" && !strings.Contains(description, "SQLite") {
			err = fmt.Errorf("%w; the content is %s", err, description)
		}
		return nil, err
	}
	return tiles.Open(ctx, store, options)
}

func openStore(ctx context.Context, client *web.Client, source string, scheme tiles.Scheme) (tiles.Store, error) {
	switch kindOf(source) {
	case mbtilesFile:
		return mbtiles.Open(ctx, source)
	case pmtilesFile:
		return pmtiles.Open(ctx, source)
	case pmtilesURL:
		return pmtiles.OpenURL(ctx, client, source)
	case templateURL:
		return template.Open(client, source, scheme)
	}
	// A game may change its working folder while it streams.
	absolute, err := filepath.Abs(folderOf(source))
	if err != nil {
		return nil, fileerror.Name(source, err)
	}
	return folder.Open(os.DirFS(absolute), folderOf(source), scheme)
}

// nameOfTiles returns the name that a world takes from a bare source.
func nameOfTiles(source string) string {
	switch kindOf(source) {
	case templateURL:
		return ""
	case pmtilesURL:
		return manifest.NameOf(web.FileName(source))
	case tileFolder:
		return filepath.Base(stampOf(folderOf(source)).Path)
	}
	if manifest.IsURL(source) {
		return web.Host(source)
	}
	return manifest.NameOf(source)
}

func creditOf(pyramid *tiles.Pyramid) string {
	if pyramid == nil {
		return ""
	}
	return pyramid.Attribution
}
