package geotiff

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/overland-engine/overland/assets/internal/filetype"
	"github.com/overland-engine/overland/assets/mapframe"
	"github.com/overland-engine/overland/internal/fileerror"
)

// File is the first image of a TIFF. Its rows may be read from many goroutines at once, and row 0 is
// to the north. Every error names the file.
type File struct {
	// Frame is nil for a file that has no coordinates.
	Frame *mapframe.Frame
	// Metadata is what the tags and the sidecar files state.
	Metadata mapframe.Metadata

	path      string
	openFiles []*os.File
	cache     *Cache
	// mask, if the file has one, is 0 where image has no data.
	image, mask *layout
	// noData has the stored value that marks a missing sample in each band, or NaN.
	noData []float64
	colorModel
}

// Open reads the tags of the file at path and its sidecar files, and none of its pixels.
func Open(path string, cache *Cache) (*File, error) {
	f := &File{path: path, cache: cache}
	source, err := f.openLocalFile(path)
	if err == nil {
		err = f.parse(source)
	}
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	return f, nil
}

// OpenReader is [Open] for a file that has no path and so no sidecar files, such as one on a server.
// name is for messages. source must support concurrent reads.
func OpenReader(name string, source *io.SectionReader, cache *Cache) (*File, error) {
	f := &File{path: name, cache: cache, Metadata: mapframe.Metadata{IsRemote: true}}
	if err := f.parse(source); err != nil {
		return nil, err
	}
	return f, nil
}

// Size returns the number of columns and rows.
func (f *File) Size() (width, height int) { return f.image.width, f.image.height }

// DeclaresNoData reports whether the file has a no-data value for the first band, a mask or an alpha band.
func (f *File) DeclaresNoData() bool {
	return f.Metadata.Bands[0].NoData != nil || f.mask != nil || f.alphaBand > 0
}

// Close closes the files that [Open] opened.
func (f *File) Close() (err error) {
	for _, file := range f.openFiles {
		err = errors.Join(err, file.Close())
	}
	return err
}

func (f *File) openLocalFile(path string) (*io.SectionReader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fileerror.Name(path, err)
	}
	f.openFiles = append(f.openFiles, file)
	info, err := file.Stat()
	if err != nil {
		return nil, fileerror.Name(path, err)
	}
	return io.NewSectionReader(file, 0, info.Size()), nil
}

func (f *File) parse(source *io.SectionReader) error {
	d, err := firstDirectory(errorTaggingReader{source}, source.Size())
	if errors.Is(err, errNotTIFF) {
		head := make([]byte, filetype.HeadSize)
		byteCount, _ := source.ReadAt(head, 0)
		if description := filetype.Describe(f.path, head[:byteCount]); description != "" {
			err = fmt.Errorf("%w but %s", err, description)
		}
	}
	if err != nil {
		return f.explainError(err)
	}
	// The metadata comes first, because the command that an error suggests depends on it.
	readMetadata(d, &f.Metadata)
	if !f.Metadata.IsRemote {
		if f.Metadata, err = mapframe.ReadSidecars(f.path, f.Metadata); err != nil {
			return err
		}
	}
	if err := f.readImage(d); err != nil || d.err != nil {
		return f.explainError(cmp.Or(d.err, err))
	}
	if f.mask == nil && f.Metadata.MaskPath != "" {
		return f.openExternalMask()
	}
	return nil
}

func (f *File) readImage(d *directory) (err error) {
	if f.image, err = newLayout(d); err != nil {
		return err
	}
	f.cache.makeRoomFor(f.image)
	if f.Frame, err = f.Metadata.NewFrame(f.Size()); err != nil {
		return err
	}
	f.setNoData()
	return cmp.Or(f.readColorModel(d), f.findInternalMask(d))
}

func (f *File) setNoData() {
	l := f.image
	f.noData = make([]float64, l.bands)
	for band := range f.noData {
		switch stated := f.Metadata.Bands[band].NoData; {
		case stated != nil && l.format == floatSamples && l.bits <= 32:
			f.noData[band] = float64(float32(*stated))
		case stated != nil:
			f.noData[band] = *stated
		case l.format == signedSamples && l.bits == 16 && f.Frame != nil:
			f.noData[band] = math.MinInt16 // SRTM's value for a void, which conversions often fail to declare
		default:
			f.noData[band] = math.NaN()
		}
	}
}

func (f *File) findInternalMask(d *directory) (err error) {
	for range maxDirectories {
		if d.next == 0 {
			break
		}
		if d, err = d.directory(d.next); err != nil {
			return err
		}
		if d.integer(tagSubfileType, 0) == fullSizeMask && d.integer(tagWidth, 0) == f.image.width && d.integer(tagHeight, 0) == f.image.height {
			return f.setMask(d)
		}
	}
	return nil
}

func (f *File) openExternalMask() error {
	source, err := f.openLocalFile(f.Metadata.MaskPath)
	if err != nil {
		return err
	}
	d, err := firstDirectory(errorTaggingReader{source}, source.Size())
	if err == nil {
		err = f.setMask(d)
	}
	return fileerror.Name(f.Metadata.MaskPath, err)
}

func (f *File) setMask(d *directory) (err error) {
	if f.mask, err = newLayout(d); err != nil {
		return err
	}
	if f.mask.width != f.image.width || f.mask.height != f.image.height {
		return fmt.Errorf("the mask is %d×%d, but the image is %d×%d", f.mask.width, f.mask.height, f.image.width, f.image.height)
	}
	f.cache.makeRoomFor(f.mask)
	return nil
}

// eachRun is [Cache.eachRun] with rows counted from the north, and errors that name the file.
func (f *File) eachRun(l *layout, band, column, row, count int, visit func(run)) error {
	if f.Frame != nil && f.Frame.IsBottomUp {
		row = l.height - 1 - row
	}
	return f.explainError(f.cache.eachRun(l, band, column, row, count, visit))
}

// eachZero visits the pixels whose sample is 0.
func (f *File) eachZero(l *layout, band, column, row, count int, visit func(pixel int)) error {
	return f.eachRun(l, band, column, row, count, func(r run) {
		sample := l.sampleReader()
		for i := range r.count {
			if r.data == nil || sample(r.data[i*r.stride:]) == 0 {
				visit(r.first + i)
			}
		}
	})
}
