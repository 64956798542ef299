package heightmap

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/overland-engine/overland/assets/mapframe"
	"github.com/overland-engine/overland/internal/fileerror"
)

// MaxSRTMBytes is the size of the largest SRTM tile: 10,801² samples, a third of a second apart.
const MaxSRTMBytes = 2 * 10801 * 10801

// srtmName finds the south-west corner that a tile is named after.
var srtmName = regexp.MustCompile(`([NS])(\d\d)([EW])(\d\d\d)`)

// openSRTM opens a square degree of big-endian metres, whose edges are also its neighbours'.
func openSRTM(path string) (_ Raster, err error) {
	s := &sampleFile{name: path, sampleBytes: 2, isBigEndian: true}
	tileName := filepath.Base(path)
	if isHGT(path) {
		s.file, err = os.Open(path)
		s.closer = s.file
	} else {
		var unpacked temporaryFile
		var entryName string
		unpacked, entryName, err = unpackTile(path)
		s.file, s.closer = unpacked.File, unpacked
		tileName = entryName + " " + tileName
	}
	if err != nil {
		return nil, fileerror.Name(path, err)
	}
	if err := s.readSRTMLayout(tileName); err != nil {
		_ = s.Close()
		return nil, fileerror.Name(path, err)
	}
	return s, nil
}

func isHGT(name string) bool { return strings.EqualFold(filepath.Ext(name), ".hgt") }

func (s *sampleFile) readSRTMLayout(name string) error {
	info, err := s.file.Stat()
	if err != nil {
		return err
	}
	across := getSquareSize(info.Size() / 2)
	down := across
	if info.Size() == 2*1801*3601 { // Beyond 50°, some sets leave out every other column.
		across, down = 1801, 3601
	}
	if across < 2 || 2*across*down != info.Size() || info.Size() > MaxSRTMBytes {
		return fmt.Errorf("the size of %d bytes is not that of an SRTM tile, such as 1201² or 3601² samples of 16 bits; download the file again", info.Size())
	}
	west, south, err := corner(name)
	s.width, s.height = int(across), int(down)
	s.facts = Facts{Low: math.MinInt16, High: math.MaxInt16, Scale: 1, Frame: &mapframe.Frame{
		System: mapframe.Degrees(), Easting: west, Northing: south + 1, PixelWidth: 1 / float64(across-1), PixelHeight: 1 / float64(down-1),
	}}
	return err
}

func corner(name string) (west, south float64, err error) {
	unnamed := errors.New("the file name has no valid longitude and latitude; name an SRTM tile after its south-west corner, such as N47E011.hgt")
	parts := srtmName.FindStringSubmatch(strings.ToUpper(name))
	if parts == nil {
		return 0, 0, unnamed
	}
	degrees := func(side, digits string) float64 {
		value, _ := strconv.Atoi(digits)
		if side == "S" || side == "W" {
			value = -value
		}
		return float64(value)
	}
	west, south = degrees(parts[3], parts[4]), degrees(parts[1], parts[2])
	if south < -90 || south >= 90 || west < -180 || west >= 360 {
		return 0, 0, unnamed
	}
	return west, south, nil
}
