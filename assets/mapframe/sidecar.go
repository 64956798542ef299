package mapframe

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/overland-engine/overland/assets/internal/textfile"
	"github.com/overland-engine/overland/internal/fileerror"
)

const (
	// maxSiblingCount is the size of the largest directory that is searched for names in mixed letter
	// case, as in GDAL. In a larger one, the suffix must be all lower case or all upper case.
	maxSiblingCount = 1000
	maxSidecarBytes = 64 << 20
)

// sidecarPaths has the candidate paths of each kind of sidecar file, in order of precedence.
type sidecarPaths struct{ auxiliary, world, projection, mapInfo, mask []string }

func findSidecarPaths(path string) sidecarPaths {
	directory, name := filepath.Split(path)
	var siblings []string
	if file, err := os.Open(filepath.Clean(directory)); err == nil {
		siblings, _ = file.Readdirnames(maxSiblingCount + 1)
		_ = file.Close()
	}
	if len(siblings) > maxSiblingCount {
		siblings = nil
	}
	slices.Sort(siblings)
	listSpellings := func(prefix string, suffixes ...string) (paths []string) {
		for _, suffix := range suffixes {
			paths = append(paths, directory+prefix+suffix, directory+prefix+strings.ToUpper(suffix))
			for _, sibling := range siblings {
				if len(sibling) == len(prefix)+len(suffix) && strings.EqualFold(sibling, prefix+suffix) && !slices.Contains(paths, directory+sibling) {
					paths = append(paths, directory+sibling)
				}
			}
		}
		return paths
	}
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	extension := strings.ToLower(filepath.Ext(name))
	var worldSuffixes []string
	if len(extension) > 2 {
		worldSuffixes = []string{extension[:2] + extension[len(extension)-1:] + "w", extension + "w"}
	}
	isJPEG := extension == ".jpg" || extension == ".jpeg"
	if isJPEG {
		worldSuffixes = append(worldSuffixes, ".jpw")
	}
	paths := sidecarPaths{
		auxiliary:  listSpellings(name, ".aux.xml"),
		world:      listSpellings(stem, append(worldSuffixes, ".wld")...),
		projection: listSpellings(stem, ".prj"),
	}
	isTIFF := strings.Contains(extension, "tif")
	if isTIFF || isJPEG {
		paths.mapInfo = listSpellings(stem, ".tab")
	}
	if isTIFF {
		paths.mask = listSpellings(name, ".msk")
	}
	return paths
}

// ListSidecarPaths returns every path that can affect how the raster at path is read, whether or not a
// file exists there, for cache invalidation.
func ListSidecarPaths(path string) []string {
	paths := findSidecarPaths(path)
	return slices.Concat(paths.auxiliary, paths.world, paths.projection, paths.mapInfo, paths.mask)
}

// ReadSidecars returns embedded, the metadata inside the raster at path, merged with that of its
// sidecar files. The precedence is GDAL's: the .aux.xml file, then embedded, then the world file. A .prj
// file gives the coordinate system if nothing else does. An error names the sidecar file.
func ReadSidecars(path string, embedded Metadata) (Metadata, error) {
	metadata := embedded
	metadata.Bands = maps.Clone(embedded.Bands)
	paths := findSidecarPaths(path)
	err := readFirstFile(paths.auxiliary, metadata.mergeAuxiliaryXML)
	if err == nil && metadata.Transform == nil {
		err = readFirstFile(paths.world, metadata.mergeWorldFile)
	}
	if err == nil && metadata.Transform == nil {
		err = readFirstFile(paths.mapInfo, metadata.mergeMapInfoTable)
	}
	if err == nil && !metadata.CRS.isStated() {
		err = readFirstFile(paths.projection, metadata.mergePRJ)
	}
	if index := slices.IndexFunc(paths.mask, isRegularFile); index >= 0 {
		metadata.MaskPath = paths.mask[index]
	}
	return metadata, err
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// readFirstFile calls merge with the text of the first of paths that exists and is not blank.
func readFirstFile(paths []string, merge func(path, text string) error) error {
	index := slices.IndexFunc(paths, isRegularFile)
	if index < 0 {
		return nil
	}
	file, err := os.Open(paths[index])
	if err != nil {
		return fileerror.Name(paths[index], err)
	}
	defer file.Close()
	data, err := textfile.Read(file, maxSidecarBytes)
	if text := strings.Trim(string(data), " \t\r\n\x00"); err == nil && text != "" {
		if err = merge(paths[index], text); err != nil {
			err = fmt.Errorf("%w; correct or delete this sidecar file", err)
		}
	}
	return fileerror.Name(paths[index], err)
}

func (m *Metadata) mergeWorldFile(_, text string) error {
	values, err := parseSixNumbers("the world file", strings.Fields(strings.ReplaceAll(text, ",", ".")))
	if err != nil {
		return err
	}
	// A world file has the centre of the first pixel.
	m.Transform = &Transform{
		values[4] - (values[0]+values[2])/2, values[0], values[2],
		values[5] - (values[1]+values[3])/2, values[1], values[3],
	}
	return nil
}

func parseSixNumbers(fieldName string, words []string) (values [6]float64, err error) {
	if len(words) < len(values) {
		return values, fmt.Errorf("%s has %d values, expected 6", fieldName, len(words))
	}
	for i := range values {
		if values[i], err = strconv.ParseFloat(strings.TrimSpace(words[i]), 64); err != nil {
			return values, fmt.Errorf("value %d of %s is %.40q, expected a number", i+1, fieldName, words[i])
		}
	}
	return values, nil
}

func (m *Metadata) mergeMapInfoTable(path, text string) error {
	if strings.Contains(strings.ToUpper(text), `"RASTER"`) {
		m.ControlPointSource = filepath.Base(path)
	}
	return nil
}

func (m *Metadata) mergePRJ(path, text string) error {
	const arcGISUnknownSystem = "{B286C06B-0879-11D2-AACA-00C04FA33C20}"
	if m.Transform == nil && m.ControlPointSource == "" || strings.HasPrefix(text, arcGISUnknownSystem) {
		return nil
	}
	definition, err := ParseDefinition(text)
	if err != nil {
		return err
	}
	switch {
	case authorityCodePattern.MatchString(text): // GDAL takes a code as an argument, but not in a file.
		definition.prjPath = text
	case isArcInfoDefinition(text):
		definition.prjPath = "ESRI::" + path
	default:
		definition.prjPath = path
	}
	m.CRS = definition
	return nil
}
