package open

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/overland-engine/overland/assets/heightmap"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/internal/fileerror"
)

// Label returns a world's path as a message may show it: a URL loses every part that could be a key.
func Label(path string) string { return web.LabelSource(path) }

// checkSources finds a source or a key that cannot be used before any time is spent on the others.
func checkSources(path string, m *manifest.Manifest) error {
	for section, source := range m.Sources() {
		switch kind := kindOf(*source); {
		case kind.holdsTiles() && section == "terrain" && len(m.Terrain.Source) > 1:
			return fmt.Errorf("%s: tiles cannot be one of a list; give terrain.source one pyramid, or only single files", path)
		case manifest.IsURL(*source) && (section == "placements" || !kind.holdsTiles() && !heightmap.IsTIFF(*source)):
			return fmt.Errorf("%s: %s.source is a URL, but only GeoTIFF files and tiles are read from a server; download %s", path, section, Label(*source))
		case manifest.IsURL(*source):
		case section == "terrain" && isHeightmapPattern(*source): // The bake reports a pattern that matches no file.
		case isGrid(*source) && section == "placements":
			return fmt.Errorf("%s: placements.source is %s, but only terrain and imagery can have {x} and {y}; name one table", path, *source)
		case isGrid(*source) && section == "imagery" && m.Terrain != nil:
			return fmt.Errorf("%s: a grid of chunks makes a world with no terrain; remove [terrain], or join the chunks into one image", path)
		case isGrid(*source) && section == "imagery":
			if _, err := os.Stat(gridFolder(*source)); err != nil {
				return describeUnreadableSource(gridFolder(*source), err, path, section)
			}
		default:
			info, err := os.Stat(folderOf(*source))
			if err == nil && info.IsDir() && !kind.holdsTiles() && section != "placements" {
				err = errors.New("the directory has no tiles named zoom/column/row")
				if section == "terrain" {
					err = fmt.Errorf("%w, and a directory of heightmap files needs a glob such as %s", err, filepath.Join(*source, "*.tif"))
				}
			}
			if err != nil {
				return describeUnreadableSource(*source, err, path, section)
			}
		}
	}
	return fileerror.Name(path, checkKeys(m))
}

// isHeightmapPattern reports whether source is a glob, or has {x} and {y}, and does not name a tile pyramid.
func isHeightmapPattern(source string) bool {
	_, pattern := heightmap.SplitPattern(source)
	return pattern != "" && !strings.Contains(pattern, "{z}")
}

func describeUnreadableSource(source string, err error, path, section string) error {
	return fmt.Errorf("%w; %s names this path in %s.source", fileerror.Name(source, err), path, section)
}

// checkKeys refuses a key that the kind of source would ignore.
func checkKeys(m *manifest.Manifest) error {
	var laidOutByTiles bool
	if i := m.Imagery; i != nil {
		if laidOutByTiles = kindOf(i.Source).holdsTiles(); laidOutByTiles && i.PixelSize != nil {
			return errors.New("imagery.pixel_size is for one image, and tiles have their own scale; remove that key")
		}
		if err := checkTileKeys("imagery", i.Tiles()); err != nil {
			return err
		}
	}
	if t := m.Terrain; t != nil {
		laidOutByTiles = kindOf(t.Source[0]).holdsTiles()
		for field, value := range reflect.ValueOf(*t).Fields() {
			_, isTileKey := reflect.TypeFor[manifest.Tiles]().FieldByName(field.Name)
			if laidOutByTiles && !isTileKey && field.Name != "Attribution" && !value.IsZero() {
				return fmt.Errorf("terrain.%s is for a heightmap, and tiles have their own units and layout; remove that key", field.Tag.Get("toml"))
			}
		}
		tileKeys := t.Tiles()
		if !laidOutByTiles && (len(t.Source) > 1 || isHeightmapPattern(t.Source[0])) {
			tileKeys.Scheme = "" // Package heightmap applies it to the rows of a tiled export.
		}
		if err := checkTileKeys("terrain", tileKeys); err != nil {
			return err
		}
	}
	if m.Latitude != nil && !laidOutByTiles {
		return errors.New("latitude sets the scale of tiles, and this world's comes from a file; remove that key")
	}
	return nil
}
