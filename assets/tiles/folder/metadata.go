package folder

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/internal/fileerror"
)

func (s *Store) readMetadata() error {
	for _, file := range [...]struct {
		name string
		read func(*tiles.Metadata, []byte) error
	}{{"tilemapresource.xml", readTileMap}, {"metadata.json", (*tiles.Metadata).ReadJSON}} {
		data, err := readFile(s.fsys, file.name, tiles.MaxMetadataBytes)
		if err == nil {
			s.metadata.FileName = file.name
			err = file.read(&s.metadata, data)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fileerror.Name(s.metadata.Label+"/"+file.name, err)
		}
	}
	return nil
}

// tileMap is the resource of OSGeo's Tile Map Service Specification.
type tileMap struct {
	XMLName     xml.Name `xml:"TileMap"`
	SRS         string
	Attribution struct{ Title string }
	BoundingBox struct {
		West  string `xml:"minx,attr"`
		South string `xml:"miny,attr"`
		East  string `xml:"maxx,attr"`
		North string `xml:"maxy,attr"`
	}
	TileSets struct {
		Profile string `xml:"profile,attr"`
	}
}

func readTileMap(metadata *tiles.Metadata, data []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))))
	// gdal2tiles puts the source's file name in the title without escaping it.
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	var m tileMap
	if err := decoder.Decode(&m); err != nil {
		return errors.New(`the file is not a TileMap in XML; remove the file, and set scheme = "tms" if rows count from the south`)
	}
	box := m.BoundingBox
	return metadata.Read(map[string]string{
		"scheme": string(tiles.TMS), "profile": m.TileSets.Profile, "srs": m.SRS, "attribution": m.Attribution.Title,
		"bounds": strings.Join([]string{box.West, box.South, box.East, box.North}, ","),
	})
}
