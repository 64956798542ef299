package open

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/pack"
	"github.com/overland-engine/overland/assets/tiles/folder"
	"github.com/overland-engine/overland/assets/web"
)

// sourceKind is what a path or a URL leads to.
type sourceKind int

const (
	notTiles sourceKind = iota
	tileFolder
	mbtilesFile
	pmtilesFile
	pmtilesURL
	templateURL
	// tileJSON is a file or a URL that can only be TileJSON.
	tileJSON
	// tileJSONOrPackURL has no extension. As a layer's source it is TileJSON, and as a world it may be a pack.
	tileJSONOrPackURL
)

func (k sourceKind) holdsTiles() bool { return k != notTiles }

// isSearched reports whether the tiles may be on a server that cannot list them.
func (k sourceKind) isSearched() bool {
	return k == templateURL || k == tileJSON || k == tileJSONOrPackURL
}

func hasJSONExtension(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".json" || extension == ".tilejson"
}

func kindOf(source string) sourceKind {
	if manifest.IsURL(source) {
		switch name := web.FileName(source); {
		case strings.Contains(source, "{") || strings.Contains(strings.ToUpper(source), "%7BZ%7D"):
			return templateURL
		case strings.EqualFold(filepath.Ext(name), ".pmtiles"):
			return pmtilesURL
		case hasJSONExtension(name):
			return tileJSON
		case name != "" && filepath.Ext(name) == "":
			return tileJSONOrPackURL
		}
		return notTiles
	}
	switch strings.ToLower(filepath.Ext(source)) {
	case ".mbtiles":
		return mbtilesFile
	case ".pmtiles":
		return pmtilesFile
	}
	if info, err := os.Stat(source); hasJSONExtension(source) && !strings.Contains(source, "{") && (err != nil || !info.IsDir()) {
		return tileJSON
	}
	dir := folderOf(source)
	if _, err := os.Stat(filepath.Join(dir, pack.HeaderName)); err != nil && folder.Holds(os.DirFS(dir)) {
		return tileFolder
	}
	return notTiles
}

// folderOf lets a folder of tiles be written as a template.
func folderOf(source string) string {
	if dir, _, isTemplate := strings.Cut(source, "{z}"); isTemplate {
		return filepath.Clean(dir)
	}
	return source
}

func checkTileKeys(section string, keys manifest.Tiles) error {
	switch kind := kindOf(keys.Source); {
	case !kind.holdsTiles() && !reflect.DeepEqual(keys, manifest.Tiles{Source: keys.Source}):
		return fmt.Errorf("encoding, encoding_factors, scheme, bounds and max_zoom are for tiles, and the %s is not tiles; remove those keys", section)
	case keys.Scheme != "" && kind != tileFolder && !kind.isSearched():
		return fmt.Errorf("%s.scheme is for a folder, a URL template or TileJSON, and the archive %s has its own; remove the key", section, Label(keys.Source))
	}
	return nil
}
