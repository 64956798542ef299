package tilejson

import (
	"bytes"
	"cmp"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/overland-engine/overland/assets/internal/filetype"
	"github.com/overland-engine/overland/assets/internal/textfile"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/internal/jsonoptions"
)

// defaultMaxZoom is the default of TileJSON 2.1, which generators write when they do not know the zoom.
const defaultMaxZoom = 22

// document is the fields that are used. Numbers are untyped, because some generators write them as strings.
type document struct {
	Tiles        any   `json:"tiles"`
	VectorLayers []any `json:"vector_layers"`
	MinZoom      any   `json:"minzoom"`
	MaxZoom      any   `json:"maxzoom"`
	Bounds       any   `json:"bounds"`
	// Type is "raster-dem" in a MapLibre source of elevation tiles.
	Type   any    `json:"type"`
	Scheme string `json:"scheme"`
	Center any    `json:"center"`

	// template is the first element of Tiles.
	template string
	metadata tiles.Metadata
}

// parseDocument decodes the content of the file with the given name.
func parseDocument(name string, data []byte) (*document, error) {
	text, err := textfile.Read(bytes.NewReader(data), tiles.MaxMetadataBytes)
	if err != nil {
		return nil, err
	}
	d := new(document)
	syntaxError := json.Unmarshal(text, d, jsonoptions.Unmarshal)
	description := filetype.Describe(name, data)
	switch {
	case description != "" && description != "a TileJSON file" && description != "a JSON document":
		return nil, fmt.Errorf("the file is %s, not TileJSON", description)
	case syntaxError != nil:
		return nil, fmt.Errorf("the file is not valid TileJSON: %w", syntaxError)
	}
	if templates, _ := d.Tiles.([]any); len(templates) > 0 {
		d.template, _ = templates[0].(string)
	}
	if d.template == "" {
		return nil, errors.New(`the file is not TileJSON: expected a field "tiles" with an array of URL templates`)
	}
	templatePath, _, _ := strings.Cut(d.template, "?")
	if extension := strings.ToLower(path.Ext(templatePath)); len(d.VectorLayers) > 0 || extension == ".pbf" || extension == ".mvt" {
		return nil, tiles.ErrVector
	}
	if scheme := tiles.Scheme(strings.ToLower(strings.TrimSpace(d.Scheme))); scheme != "" && scheme != tiles.XYZ && scheme != tiles.TMS {
		return nil, fmt.Errorf(`scheme is %.40q; expected "xyz" or "tms"`, d.Scheme)
	}
	// MapLibre replaces {ratio} with "@2x" on a high-density display.
	d.template = strings.ReplaceAll(strings.TrimSpace(d.template), "{ratio}", "")
	return d, d.metadata.ReadJSON(text)
}

// narrowOptions limits options to the document's zooms and bounds.
func (d *document) narrowOptions(options tiles.Options) (tiles.Options, error) {
	minZoom, minError := parseZoom("minzoom", d.MinZoom, 0)
	maxZoom, maxError := parseZoom("maxzoom", d.MaxZoom, max(defaultMaxZoom, minZoom))
	if err := cmp.Or(minError, maxError); err != nil {
		return options, err
	}
	if minZoom > maxZoom {
		return options, fmt.Errorf("minzoom is %d, which is greater than maxzoom, %d", minZoom, maxZoom)
	}
	if d.Type == "raster-dem" && options.Content == tiles.Either {
		options.Content = tiles.Elevation
	}
	options.MinZoom = max(options.MinZoom, minZoom)
	if maxZoom < defaultMaxZoom && (options.MaxZoom == nil || maxZoom < *options.MaxZoom) {
		options.MaxZoom = &maxZoom
	}

	bounds := d.metadata.Bounds
	isPlanet := bounds.West < -179.9 && bounds.East > 179.9 && bounds.South <= -85 && bounds.North >= 85
	switch given := options.Bounds; {
	case isPlanet, d.Bounds == nil, !bounds.Valid() && given.Valid():
	case !bounds.Valid():
		return options, fmt.Errorf("bounds is %.80s; expected west, south, east and north in degrees, with west < east; the key bounds overrides this field", fmt.Sprint(d.Bounds))
	case !given.Valid():
		options.Bounds = bounds
	default:
		options.Bounds = tiles.Bounds{
			West: max(given.West, bounds.West), South: max(given.South, bounds.South),
			East: min(given.East, bounds.East), North: min(given.North, bounds.North),
		}
		if !options.Bounds.Valid() {
			return options, fmt.Errorf("bounds is %v, which does not overlap the required area, %v", bounds, given)
		}
	}

	var center tiles.LonLat
	_, err := fmt.Sscan(strings.NewReplacer(",", " ", "[", " ", "]", " ").Replace(fmt.Sprint(d.Center)), &center.Lon, &center.Lat)
	b := options.Bounds
	isWithinBounds := !b.Valid() || b.West <= center.Lon && center.Lon <= b.East && b.South <= center.Lat && center.Lat <= b.North
	// Generators write 0, 0 when they do not know the center.
	if err == nil && options.Near == nil && center != (tiles.LonLat{}) && isWithinBounds && math.Abs(center.Lon) <= 180 && math.Abs(center.Lat) <= 90 {
		options.Near = &center
	}
	return options, nil
}

func parseZoom(field string, value any, defaultZoom int) (int, error) {
	if value == nil {
		return defaultZoom, nil
	}
	zoom, err := strconv.Atoi(fmt.Sprint(value))
	if err != nil || zoom < 0 || zoom > 30 {
		return 0, fmt.Errorf("%s is %.40q; expected an integer from 0 to 30", field, fmt.Sprint(value))
	}
	return zoom, nil
}
