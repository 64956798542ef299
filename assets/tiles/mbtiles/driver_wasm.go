package mbtiles

import "errors"

func checkPlatform() error {
	return errors.New("MBTiles cannot be read in a browser; convert the file with pmtiles convert, or bake a pack")
}
