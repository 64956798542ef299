package generate

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
)

// heightRow returns a row of mountains, in units of which 65,535 is the most.
func heightRow(y, width int) []uint16 {
	heights := make([]uint16, width)
	for x, value := range (fractal{4, 9, 0.52}).row(y, width) {
		heights[x] = uint16(15000 * (value + 2.1))
	}
	return heights
}

// writeHeights writes 16-bit samples after a header, less their lowest bits.
func writeHeights(path, header string, side, dropped int, order binary.AppendByteOrder) error {
	return writeFile(path, func(file *bufio.Writer) {
		_, _ = file.WriteString(header)
		for y := range side {
			row := file.AvailableBuffer()
			for _, height := range heightRow(y, side) {
				row = order.AppendUint16(row, height>>dropped)
			}
			_, _ = file.Write(row)
		}
	})
}

// RAW returns a square heightmap of 16-bit samples with no header.
func RAW(side int) (string, error) {
	return Kept(fmt.Sprintf("heights-%d.r16", side), func(path string) error { return writeHeights(path, "", side, 0, binary.LittleEndian) })
}

// HGT returns an SRTM tile in the Alps, where its pixels are oblong.
func HGT(side int) (string, error) {
	const name = "N47E011.hgt"
	dir, err := Kept(fmt.Sprint("srtm-", side), func(dir string) error {
		if err := os.Mkdir(dir, 0o777); err != nil {
			return err
		}
		return writeHeights(filepath.Join(dir, name), "", side, 4, binary.BigEndian)
	})
	return filepath.Join(dir, name), err
}

// Heightmap returns a square heightmap: 16-bit as a PNG, and otherwise floats 10 m apart on a map.
func Heightmap(side int, format Format) (string, error) {
	name, options := fmt.Sprint("heights-", side), []string(nil)
	if format.Suffix != PNG.Suffix {
		options = []string{"-ot", "Float32", "-scale", "0", "65535", "0", "3000", "-a_srs", "EPSG:32632",
			"-a_ullr", "500000", "5300000", fmt.Sprint(500000 + 10*side), fmt.Sprint(5300000 - 10*side)}
	}
	return translated(name, format, func() (string, error) {
		return Kept(name+".pgm", func(path string) error {
			return writeHeights(path, fmt.Sprintf("P5\n%d %d\n65535\n", side, side), side, 0, binary.BigEndian)
		})
	}, options...)
}
