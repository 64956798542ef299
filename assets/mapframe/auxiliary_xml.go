package mapframe

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"
)

// auxiliaryDataset is the root of an .aux.xml file, GDAL's persistent auxiliary metadata (PAM).
type auxiliaryDataset struct {
	SRS           string
	GeoTransform  string
	ControlPoints []struct{} `xml:"GCPList>GCP"`
	// ArcGIS 9 writes its transform as the root element, and later versions nest it.
	esriTransform
	NestedTransform esriTransform `xml:"Metadata>GeodataXform"`
	Bands           []struct {
		Number                                            int `xml:"band,attr"`
		NoDataValue, Scale, Offset, UnitType, ColorInterp string
		Palette                                           []struct {
			Red   uint8  `xml:"c1,attr"`
			Green uint8  `xml:"c2,attr"`
			Blue  uint8  `xml:"c3,attr"`
			Alpha *uint8 `xml:"c4,attr"`
		} `xml:"ColorTable>Entry"`
	} `xml:"PAMRasterBand"`
}

type esriTransform struct {
	WKT          string     `xml:"SpatialReference>WKT"`
	SourcePoints []struct{} `xml:"SourceGCPs>Double"`
}

// DecodeXML is [xml.Unmarshal] with GDAL's tolerance of invalid UTF-8, bare ampersands and any declared encoding.
func DecodeXML(text string, value any) error {
	decoder := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(text, "?")))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return decoder.Decode(value)
}

// ParseOptionalNumber returns nil if text is not a number. It accepts a decimal comma, and the forms
// in which the Microsoft C runtime prints NaN and infinity.
func ParseOptionalNumber(text string) *float64 {
	text = strings.Replace(strings.TrimSpace(text), ",", ".", 1)
	if containsAny(strings.ToLower(text), "nan", "#ind") {
		text = "NaN"
	}
	number, err := strconv.ParseFloat(strings.Replace(text, "1.#INF", "Inf", 1), 64)
	if err != nil && !math.IsInf(number, 0) {
		return nil
	}
	return &number
}

func (m *Metadata) mergeAuxiliaryXML(path, text string) (err error) {
	var dataset auxiliaryDataset
	if err := DecodeXML(text, &dataset); err != nil {
		return fmt.Errorf("the XML is invalid (%w)", err)
	}
	if wkt := strings.TrimSpace(cmp.Or(dataset.SRS, dataset.WKT, dataset.NestedTransform.WKT)); wkt != "" {
		if m.CRS, err = ParseDefinition(wkt); err != nil {
			return fmt.Errorf("SRS: %w", err)
		}
	}
	if strings.TrimSpace(dataset.GeoTransform) != "" {
		values, err := parseSixNumbers("GeoTransform", strings.Split(dataset.GeoTransform, ","))
		if err != nil {
			return err
		}
		m.Transform = new(Transform(values))
	} else if len(dataset.ControlPoints)+len(dataset.SourcePoints)+len(dataset.NestedTransform.SourcePoints) > 0 {
		m.Transform = nil
		m.ControlPointSource = filepath.Base(path)
	}
	for _, stated := range dataset.Bands {
		band := Band{
			NoData:              ParseOptionalNumber(stated.NoDataValue),
			Scale:               ParseOptionalNumber(stated.Scale),
			Offset:              ParseOptionalNumber(stated.Offset),
			UnitName:            strings.TrimSpace(stated.UnitType),
			ColorInterpretation: strings.TrimSpace(stated.ColorInterp),
		}
		if band.Scale != nil || band.Offset != nil { // GDAL overrides the two together, and omits a default value.
			band.Scale = cmp.Or(band.Scale, new(1.0))
			band.Offset = cmp.Or(band.Offset, new(0.0))
		}
		for _, entry := range stated.Palette {
			band.Palette = append(band.Palette, [4]uint8{entry.Red, entry.Green, entry.Blue, *cmp.Or(entry.Alpha, new(uint8(math.MaxUint8)))})
		}
		m.MergeBand(stated.Number-1, band)
	}
	return nil
}
