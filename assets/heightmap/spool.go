package heightmap

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"sync"

	"github.com/overland-engine/overland/internal/fileerror"
)

// spoolBatchSamples is the number of samples that are converted and written at a time.
const spoolBatchSamples = 1 << 14

// temporaryFile is removed when it is closed.
type temporaryFile struct{ *os.File }

func createTemporaryFile() (temporaryFile, error) {
	file, err := os.CreateTemp("", "overland-*")
	if err != nil {
		return temporaryFile{}, describeTemporaryFileError(err)
	}
	_ = os.Remove(file.Name()) // Where an open file can be removed, a killed process then leaves nothing.
	return temporaryFile{file}, nil
}

// describeTemporaryFileError does not wrap err, so that the temporary file's path stays in the message.
func describeTemporaryFileError(err error) error {
	return fmt.Errorf("cannot decode to a temporary file: %s; set TMPDIR (TMP on Windows) to a directory with free space", err.Error())
}

func (t temporaryFile) Close() error {
	err := t.File.Close()
	_ = os.Remove(t.Name())
	return err
}

// spool stores decoded rasters as float32 in one temporary file. A file without random access is then
// decoded once, and takes neither memory nor a file descriptor during the passes of a bake. The zero
// value is ready to use, from many goroutines.
type spool struct {
	mutex     sync.Mutex
	file      temporaryFile
	byteCount int64
}

// spooledRaster is a region of a spool. Its samples must be written before they are read.
type spooledRaster struct{ sampleFile }

// allocateRaster reserves a region. The error does not name the file.
func (s *spool) allocateRaster(name string, width, height int, facts Facts) (_ *spooledRaster, err error) {
	if max(width, height) > MaxSide {
		return nil, newSizeError(int64(width), int64(height))
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.file.File == nil {
		if s.file, err = createTemporaryFile(); err != nil {
			return nil, err
		}
	}
	offset := s.byteCount
	s.byteCount += 4 * int64(width) * int64(height)
	return &spooledRaster{file: s.file.File, offset: offset, name: name, width: width, height: height, facts: facts, sampleBytes: 4}, nil
}

// writeRows stores whole rows from firstRow on.
func (r *spooledRaster) writeRows(values []float32, firstRow int) error {
	offset := r.offset + 4*int64(firstRow)*int64(r.width)
	data := make([]byte, 4*min(len(values), spoolBatchSamples))
	for len(values) > 0 {
		count := min(len(values), spoolBatchSamples)
		for i, value := range values[:count] {
			binary.LittleEndian.PutUint32(data[4*i:], math.Float32bits(value))
		}
		if _, err := r.file.WriteAt(data[:4*count], offset); err != nil {
			return fileerror.Name(r.name, describeTemporaryFileError(err))
		}
		values, offset = values[count:], offset+4*int64(count)
	}
	return nil
}

// fillRows stores every row that readRow produces, from the first to the last.
func (r *spooledRaster) fillRows(ctx context.Context, readRow func(values []float32, row int) error) error {
	batchRows := min(spoolBatchSamples/r.width+1, r.height)
	values := make([]float32, batchRows*r.width)
	for firstRow := 0; firstRow < r.height; firstRow += batchRows {
		rowCount := min(batchRows, r.height-firstRow)
		for i := range rowCount {
			if err := readRow(values[i*r.width:][:r.width], firstRow+i); err != nil {
				return err
			}
		}
		if err := cmp.Or(ctx.Err(), r.writeRows(values[:rowCount*r.width], firstRow)); err != nil {
			return err
		}
	}
	return nil
}

// copyRaster returns a copy of raster, which the caller may then close.
func (s *spool) copyRaster(ctx context.Context, raster Raster) (Raster, error) {
	width, height := raster.Size()
	spooled, err := s.allocateRaster(raster.Name(), width, height, raster.Facts())
	if err != nil {
		return nil, fileerror.Name(raster.Name(), err)
	}
	return spooled, spooled.fillRows(ctx, func(values []float32, row int) error { return raster.ReadRow(values, 0, row) })
}

func (s *spool) Close() error {
	if s.file.File == nil {
		return nil
	}
	return s.file.Close()
}
