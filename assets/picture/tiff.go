package picture

import (
	"io"

	"github.com/overland-engine/overland/assets/geotiff"
	"github.com/overland-engine/overland/assets/mapframe"
)

type tiff struct{ *geotiff.File }

func openTIFF(path string) (*File, error) {
	file, err := geotiff.Open(path, geotiff.NewCache())
	if err != nil {
		return nil, err
	}
	return newTIFFFile(file)
}

// OpenRemoteTIFF is [OpenFile] for a TIFF that has no path, such as one on a server. name is for messages.
func OpenRemoteTIFF(name string, source *io.SectionReader) (*File, error) {
	file, err := geotiff.OpenReader(name, source, geotiff.NewCache())
	if err != nil {
		return nil, err
	}
	return newTIFFFile(file)
}

func newTIFFFile(file *geotiff.File) (*File, error) {
	if err := file.CheckColours(); err != nil {
		_ = file.Close()
		return nil, err
	}
	opened := &File{Raster: tiff{file}, Metadata: file.Metadata}
	if file.IsRGBAssumed() {
		opened.Warnings = []string{"the bands have no color interpretation, so assuming that the first three are red, green and blue"}
	}
	return opened, nil
}

func (t tiff) Frame() *mapframe.Frame { return t.File.Frame }

func (t tiff) ReadRow(pixels []uint8, column, row int) error {
	return t.ReadColours(pixels, column, row)
}
