package geotiff

import (
	"strconv"
	"strings"

	"github.com/overland-engine/overland/assets/mapframe"
)

// readMetadata fills metadata from the GeoTIFF tags and GDAL's tags.
func readMetadata(d *directory, metadata *mapframe.Metadata) {
	keys := readGeoKeys(d)
	metadata.CRS = keys.newDefinition()
	metadata.IsPaletted = d.integer(tagPhotometric, blackIsZero) == paletted
	matrix, ties, scale := d.doubles(tagTransformation), d.doubles(tagTiePoints), d.doubles(tagPixelScale)
	switch {
	case len(ties) >= 6 && len(scale) >= 2 && scale[0] != 0 && scale[1] != 0:
		pixelHeight := max(scale[1], -scale[1]) // GDAL takes a negative ScaleY for a mistake of the writer.
		metadata.Transform = &mapframe.Transform{ties[3] - ties[0]*scale[0], scale[0], 0, ties[4] + ties[1]*pixelHeight, 0, -pixelHeight}
		if len(scale) >= 3 && scale[2] != 0 && keys.numbers[keyVerticalSystem] != 0 {
			metadata.MergeBand(0, mapframe.Band{Scale: &scale[2], Offset: new(ties[5] - ties[2]*scale[2])})
		}
	case len(matrix) == 16:
		metadata.Transform = &mapframe.Transform{matrix[3], matrix[0], matrix[1], matrix[7], matrix[4], matrix[5]}
	case len(ties) >= 3*6:
		metadata.ControlPointSource = "ModelTiepointTag"
	}
	if t := metadata.Transform; t != nil && keys.getCode(keyRasterType) == pixelIsPoint {
		t[0] -= (t[1] + t[2]) / 2
		t[3] -= (t[4] + t[5]) / 2
	}
	if code := keys.getCode(keyVerticalUnit); code != 0 && mapframe.FindUnitByCode(code) == 0 {
		metadata.MergeBand(0, mapframe.Band{UnitName: "VerticalUnitsGeoKey " + strconv.Itoa(code)})
	}
	if noData := mapframe.ParseOptionalNumber(d.text(tagGDALNoData)); noData != nil {
		for band := range min(d.integer(tagSamplesPerPixel, 1), MaxBands) {
			metadata.MergeBand(band, mapframe.Band{NoData: noData})
		}
	}
	mergeGDALMetadata(d.text(tagGDALMetadata), metadata)
}

func mergeGDALMetadata(text string, metadata *mapframe.Metadata) {
	var document struct {
		Items []struct {
			Name  string `xml:"name,attr"`
			Role  string `xml:"role,attr"`
			Band  int    `xml:"sample,attr"`
			Value string `xml:",chardata"`
		} `xml:"Item"`
	}
	_ = mapframe.DecodeXML(text, &document) // GDAL also ignores what it cannot parse.
	for _, item := range document.Items {
		switch value := strings.TrimSpace(item.Value); strings.ToLower(item.Role) {
		case "scale":
			metadata.MergeBand(item.Band, mapframe.Band{Scale: mapframe.ParseOptionalNumber(value)})
		case "offset":
			metadata.MergeBand(item.Band, mapframe.Band{Offset: mapframe.ParseOptionalNumber(value)})
		case "unittype":
			metadata.MergeBand(item.Band, mapframe.Band{UnitName: value})
		case "colorinterp":
			metadata.MergeBand(item.Band, mapframe.Band{ColorInterpretation: value})
		default:
			if item.Name == "NODATA_VALUES" {
				for band, word := range strings.Fields(value) {
					metadata.MergeBand(band, mapframe.Band{NoData: mapframe.ParseOptionalNumber(word)})
				}
			}
		}
	}
}
