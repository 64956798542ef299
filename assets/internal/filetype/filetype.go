package filetype

import (
	"bytes"
	"encoding/json/jsontext"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overland-engine/overland/assets/internal/textfile"
)

// HeadSize is the number of leading bytes that [Describe] needs to identify any format that it knows.
const HeadSize = 64 << 10

// format is a file format, identified by a signature at offset 0 or by one of its extensions.
type format struct {
	description string
	signatures  []string
	// extensions is a space-separated list.
	extensions string
}

var formats = []format{
	{"a LAS or LAZ point cloud", []string{"LASF"}, ".las .laz"},
	{"an ESRI shapefile (vector features)", []string{"\x00\x00\x27\x0a"}, ".shp .shx .dbf"},
	{"a GeoPackage", nil, ".gpkg"},
	{"a FlatGeobuf file (vector features)", []string{"fgb\x03"}, ".fgb"},
	{"a KML or KMZ file (vector features)", nil, ".kml .kmz"},
	{"a GPX track file", nil, ".gpx"},
	{"a GeoJSON file (vector features)", nil, ".geojson .geojsonl"},
	{"an OpenStreetMap extract or a vector tile", nil, ".osm .pbf .mvt"},
	{"a Parquet table", []string{"PAR1"}, ".parquet"},
	{"a netCDF or HDF5 file", []string{"CDF\x01", "CDF\x02", "CDF\x05", "\x89HDF\r\n"}, ".nc .h5 .hdf"},
	{"a GRIB file", []string{"GRIB"}, ".grib .grb .grib2"},
	{"a GDAL virtual raster (VRT)", []string{"<VRTDataset"}, ".vrt"},
	{"an ERDAS Imagine raster", []string{"EHFA_HEADER_TAG"}, ".img"},
	{"an ESRI or ENVI binary grid", nil, ".adf .bil .bip .bsq .flt"},
	{"a DTED or USGS DEM file", []string{"UHL1"}, ".dt0 .dt1 .dt2 .dem"},
	{"an XYZ point list", nil, ".xyz"},
	{"a Terragen terrain", []string{"TERRAGENTERRAIN"}, ".ter"},
	{"a VTP binary terrain", []string{"binterr"}, ".bt"},
	{"a Cesium quantized-mesh tile", nil, ".terrain"},
	{"a 3D Tiles tile", []string{"b3dm", "i3dm", "pnts", "cmpt"}, ".b3dm .i3dm .pnts .cmpt"},
	{"a JPEG 2000 image", []string{"\x00\x00\x00\x0cjP  ", "\xff\x4f\xff\x51"}, ".jp2 .j2k"},
	{"a JPEG XL image", []string{"\x00\x00\x00\x0cJXL "}, ".jxl"},
	{"an ECW or MrSID image", nil, ".ecw .sid"},
	{"an AVIF or HEIC image", nil, ".avif .heic"},
	{"a KTX texture", []string{"\xabKTX "}, ".ktx .ktx2"},
	{"a DDS texture", []string{"DDS "}, ".dds"},
	{"a Photoshop document", []string{"8BPS"}, ".psd .psb"},
	{"a Radiance HDR image", []string{"#?RADIANCE"}, ".hdr"},
	{"an OpenEXR image", []string{"\x76\x2f\x31\x01"}, ""},
	{"a PNG image", []string{"\x89PNG"}, ""},
	{"a JPEG image", []string{"\xff\xd8\xff"}, ""},
	{"a GIF image", []string{"GIF87a", "GIF89a"}, ""},
	{"a TIFF image", []string{"II*\x00", "MM\x00*", "II+\x00", "MM\x00+"}, ""},
	{"a BMP image", nil, ".bmp"},
	{"a TGA image", nil, ".tga"},
	{"an SVG drawing", nil, ".svg"},
	{"a glTF model", []string{"glTF"}, ""},
	{"a Blender project", []string{"BLENDER"}, ".blend"},
	{"an FBX model", []string{"Kaydara FBX"}, ".fbx"},
	{"a Wavefront OBJ model", nil, ".obj"},
	{"a COLLADA model", nil, ".dae"},
	{"a USD model", []string{"PXR-USDC", "#usda"}, ".usd .usda .usdc .usdz"},
	{"an STL or PLY mesh", nil, ".stl .ply"},
	{"a Tiled or LDtk map", nil, ".tmx .tmj .world .ldtk"},
	{"a Gaea or World Machine project", nil, ".tor .tmd"},
	{"a QGIS project", nil, ".qgs .qgz"},
	{"a spreadsheet", nil, ".xlsx .xlsm .xls .ods .numbers"},
	{"a PDF document", []string{"%PDF-"}, ".pdf"},
	{"a Git LFS pointer (run git lfs pull to download the content)", []string{"version https://git-lfs"}, ""},
	{"an HTML page", []string{"<!DOCTYPE html", "<!doctype html", "<html", "<HTML"}, ""},
	{"a 7-Zip or RAR archive", []string{"7z\xbc\xaf", "Rar!"}, ""},
}

// containers are the formats that other formats are built on, so an extension takes precedence over them.
var containers = []format{
	{"an SQLite database", []string{"SQLite format 3"}, ""},
	{"a ZIP archive", []string{"PK\x03\x04"}, ""},
	{"a gzip archive", []string{"\x1f\x8b\x08"}, ""},
	{"an XML document", []string{"<?xml"}, ""},
	{"a CSV table", nil, ".csv .tsv"},
}

// Describe returns the format of the file with the given name and leading bytes as a noun phrase, such
// as "a GeoJSON file (vector features)", or "" if the format is unknown. Content takes precedence over
// the name. Only the first [HeadSize] bytes of head are used.
func Describe(name string, head []byte) string {
	head = head[:min(len(head), HeadSize)]
	text, _ := textfile.Read(bytes.NewReader(head), 3*int64(len(head))) // U+FFFD is 3 bytes, so the limit is never reached.
	text = bytes.TrimSpace(text)
	hasSignature := func(f format) bool {
		return slices.ContainsFunc(f.signatures, func(signature string) bool {
			return bytes.HasPrefix(head, []byte(signature)) || bytes.HasPrefix(text, []byte(signature))
		})
	}
	hasExtension := func(f format) bool {
		return slices.Contains(strings.Fields(f.extensions), strings.ToLower(filepath.Ext(name)))
	}
	if description := describeJSON(text); description != "" {
		return description
	}
	for _, candidates := range [][]format{formats, containers} {
		for _, matches := range []func(format) bool{hasSignature, hasExtension} {
			if index := slices.IndexFunc(candidates, matches); index >= 0 {
				return candidates[index].description
			}
		}
	}
	if isJSON(text) {
		return "a JSON document"
	}
	return ""
}

// DescribeFile is [Describe] for the file at path. It returns "" if the file cannot be read.
func DescribeFile(path string) string {
	head, err := ReadHead(path)
	if err != nil {
		return ""
	}
	return Describe(path, head)
}

// ReadHead returns up to [HeadSize] leading bytes of the file at path.
func ReadHead(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, HeadSize))
}

// isJSON reports whether text starts with a JSON object or array that has at least one valid token in it.
func isJSON(text []byte) bool {
	decoder := jsontext.NewDecoder(bytes.NewReader(text))
	first, err := decoder.ReadToken()
	if err != nil || first.Kind() != '{' && first.Kind() != '[' {
		return false
	}
	_, err = decoder.ReadToken()
	return err == nil
}

// describeJSON identifies a JSON object, which may be truncated, by its top-level members.
func describeJSON(text []byte) string {
	decoder := jsontext.NewDecoder(bytes.NewReader(text))
	if first, err := decoder.ReadToken(); err != nil || first.Kind() != '{' {
		return ""
	}
	hasMember := map[string]bool{}
	for decoder.PeekKind() == '"' {
		member, err := decoder.ReadToken()
		if err != nil {
			break
		}
		hasMember[member.String()] = true
		if decoder.SkipValue() != nil {
			break
		}
	}
	switch {
	case hasMember["features"], hasMember["geometry"], hasMember["geometries"], hasMember["coordinates"]:
		return "a GeoJSON file (vector features)"
	case hasMember["arcs"]:
		return "a TopoJSON file (vector features)"
	case hasMember["geometricError"], hasMember["asset"] && hasMember["root"]:
		return "a 3D Tiles tileset"
	case hasMember["asset"]:
		return "a glTF model"
	case hasMember["sources"] && hasMember["version"]:
		return "a MapLibre or Mapbox style"
	case hasMember["format"] && (hasMember["available"] || bytes.Contains(text, []byte(`"quantized-mesh-`)) || bytes.Contains(text, []byte(`"heightmap-1.0"`))):
		return "a Cesium terrain layer.json"
	case hasMember["tilejson"]:
		return "a TileJSON file"
	case hasMember["stac_version"]:
		return "a STAC catalog"
	}
	return ""
}
