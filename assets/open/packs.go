package open

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/filetype"
	"github.com/overland-engine/overland/assets/modelfile"
	"github.com/overland-engine/overland/assets/pack"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/internal/fileerror"
)

func openPack(dir string) (*assets.World, error) {
	// A game may change its working folder while it streams.
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, fileerror.Name(dir, err)
	}
	world, err := pack.Open(os.DirFS(absolute), dir)
	if err != nil {
		return nil, adviseOnFolder(dir, err)
	}
	world.LiveModels = modelfile.Folder(absolute)
	return world, nil
}

// adviseOnFolder says what to do about a folder that has no pack but something else that is familiar.
func adviseOnFolder(dir string, err error) error {
	if _, statErr := os.Stat(filepath.Join(dir, pack.HeaderName)); statErr == nil {
		return err
	}
	entries, _ := os.ReadDir(dir) // Without them the error stands as it is.
	for _, entry := range entries {
		if strings.EqualFold(filepath.Ext(entry.Name()), ".toml") {
			return fmt.Errorf("%w; did you mean %s?", err, filepath.Join(dir, entry.Name()))
		}
	}
	for _, name := range []string{"tileset.json", "layer.json"} {
		if description := filetype.DescribeFile(filepath.Join(dir, name)); description != "" {
			return fmt.Errorf("%w; %s is %s, which is not supported", err, name, description)
		}
	}
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return isWoWFile(entry.Name()) }) {
		return fmt.Errorf("%w; %s", err, wowAdvice)
	}
	return err
}

// servesJSON reports whether the response for a URL is a JSON object. A pack's directory gives an error, a
// listing or a page.
func servesJSON(ctx context.Context, address string, options Options) bool {
	client := newClient(options)
	defer client.Close()
	body, _ := client.Get(ctx, address, tiles.MaxMetadataBytes, func([]byte) bool { return false })
	return bytes.HasPrefix(bytes.TrimSpace(body), []byte("{"))
}

// openPackURL takes the address of a pack's folder or of its header.
func openPackURL(ctx context.Context, address string, options Options) (*assets.World, error) {
	client, label := newClient(options), web.Label(address)
	folder, err := client.Folder(pack.FolderAddress(address))
	if err != nil {
		return nil, fileerror.Name(label, err)
	}
	world, err := pack.OpenContext(ctx, folder, label)
	if err != nil {
		client.Close()
		if errors.Is(err, fs.ErrNotExist) {
			if description := filetype.Describe(web.FileName(address), nil); description != "" {
				err = fmt.Errorf("%w; the URL names %s", err, description)
			}
			err = fmt.Errorf("%w; a URL must be of a pack, of a GeoTIFF, of a .pmtiles file, of TileJSON, or of tiles with {z}, {x} and {y}", err)
		}
		return nil, err
	}
	world.OnClose = func() error {
		client.Close()
		return nil
	}
	return world, nil
}
