package tiles

import (
	"bytes"
	"cmp"
	"encoding/json/v2"
	"errors"
	"fmt"
	"html"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/overland-engine/overland/assets/internal/textfile"
	"github.com/overland-engine/overland/internal/jsonoptions"
)

// MaxMetadataBytes is the most metadata that a store reads.
const MaxMetadataBytes = 16 << 20

// Metadata is what a store says of itself. Only Label is required.
type Metadata struct {
	// Label names the store in a message. It must hold nothing secret.
	Label string
	// Name and Attribution are plain text.
	Name, Attribution string
	Encoding          Encoding
	// EncodingFactors apply if Encoding is [Custom].
	EncodingFactors EncodingFactors
	Scheme          Scheme
	Bounds          Bounds
	// FileName names the file that [Metadata.Read] is given in messages, if that is not the store itself.
	FileName string

	// encodingError is why the stated encoding cannot be used. It is no error for imagery, or if overridden.
	encodingError error
}

// ReadJSON is [Metadata.Read] for a JSON object.
func (m *Metadata) ReadJSON(data []byte) error {
	text, err := textfile.Read(bytes.NewReader(data), MaxMetadataBytes)
	if err != nil {
		return err
	}
	var object map[string]any
	if err := json.Unmarshal(text, &object, jsonoptions.Unmarshal); err != nil {
		return fmt.Errorf("the metadata is not a JSON object: %w", err)
	}
	fields := map[string]string{}
	for name, value := range object {
		if value != nil {
			fields[name] = fmt.Sprint(value)
		}
	}
	return m.Read(fields)
}

// Read takes what it can from the fields of MBTiles or TileJSON, and ignores what makes no sense.
// It refuses vector tiles and other grids. An invalid encoding is an error of [Open], unless the tiles are
// imagery or the options override it.
func (m *Metadata) Read(fields map[string]string) error {
	word := func(name string) string { return strings.ToLower(strings.TrimSpace(fields[name])) }
	switch word("format") {
	case "pbf", "mvt", "mlt", "application/x-protobuf", "application/vnd.mapbox-vector-tile":
		return ErrVector
	}
	for _, name := range [...]string{"profile", "crs", "srs"} {
		if grid := word(name); grid != "" && !webMercatorName.MatchString(grid) {
			return WrongGrid(strconv.Quote(plainText(fields[name], 40)))
		}
	}
	if err := m.readEncoding(fields); err != nil {
		m.encodingError = fmt.Errorf("%s: %w", cmp.Or(m.FileName, "metadata"), err)
	}
	if scheme := Scheme(word("scheme")); scheme == TMS || scheme == XYZ {
		m.Scheme = scheme
	}
	var b Bounds
	numbers := strings.ReplaceAll(strings.Trim(word("bounds"), "[]"), ",", " ")
	if _, err := fmt.Sscan(numbers, &b.West, &b.South, &b.East, &b.North); err == nil && b.Valid() {
		m.Bounds = b
	}
	if name := plainText(fields["name"], 100); name != "" {
		m.Name = name
	}
	if credit := plainText(fields["attribution"], 500); credit != "" {
		m.Attribution = credit
	}
	return nil
}

// readEncoding reads the field "encoding", and the factors of a custom encoding.
func (m *Metadata) readEncoding(fields map[string]string) error {
	name := strings.ToLower(strings.TrimSpace(fields["encoding"]))
	if name == "" && fields["redFactor"]+fields["greenFactor"]+fields["blueFactor"] != "" {
		name = string(Custom)
	}
	switch name {
	case "":
	case "terrarium", "gsi":
		m.Encoding = Encoding(name)
	case "mapbox", "terrain-rgb", "terrainrgb":
		m.Encoding = TerrainRGB
	case "custom":
		m.Encoding = Custom
		var values [4]float64
		for index, field := range [...]string{"redFactor", "greenFactor", "blueFactor", "baseShift"} {
			text := strings.TrimSpace(fields[field])
			if text == "" && field == "baseShift" {
				continue
			}
			if text == "" {
				return fmt.Errorf(`encoding is "custom", but the field %s is missing; add the field, or the key encoding_factors`, field)
			}
			value, err := strconv.ParseFloat(text, 64)
			if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
				return fmt.Errorf(`encoding is "custom", but %s is %q; expected a number, or the key encoding_factors`, field, plainText(text, 40))
			}
			values[index] = value
		}
		if [3]float64(values[:]) == [3]float64{} {
			return errors.New(`encoding is "custom", but redFactor, greenFactor and blueFactor are all 0`)
		}
		m.EncodingFactors = EncodingFactors{Red: values[0], Green: values[1], Blue: values[2], BaseShift: values[3]}
	default:
		m.Encoding = Encoding(name)
		return fmt.Errorf("encoding is %q, which is unknown; set the key encoding to %s", plainText(fields["encoding"], 40), encodingNames)
	}
	return nil
}

var (
	webMercatorName = regexp.MustCompile(`\b(3857|3785|900913|41001|102100)\b|^((global|spherical|web).?)?mercator|pseudo.mercator|googlemapscompatible`)
	unseenMarkup    = regexp.MustCompile(`(?is)<(script|style)\b.*?</(script|style)>|<!--.*?-->`)
	partingTag      = regexp.MustCompile(`(?i)</?(br|p|div|li)\b[^>]*>`)
	anyTag          = regexp.MustCompile(`(?i)</?[a-z][a-z0-9]*([\s/]("[^"]*"|'[^']*'|[^>])*)?>`)
)

// plainText turns HTML into one line that is safe for a terminal.
func plainText(markup string, mostRunes int) string {
	markup = markup[:min(len(markup), 64<<10)]
	markup = partingTag.ReplaceAllString(unseenMarkup.ReplaceAllString(markup, ""), " ")
	words := strings.FieldsFunc(html.UnescapeString(anyTag.ReplaceAllString(markup, "")), func(r rune) bool {
		return !unicode.IsPrint(r) || unicode.IsSpace(r)
	})
	runes := []rune(strings.Join(words, " "))
	if len(runes) > mostRunes {
		runes = append(runes[:mostRunes-1], '…')
	}
	return string(runes)
}
