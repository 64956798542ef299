package geotiff

import (
	"errors"
	"fmt"
	"io"
)

var (
	errTruncated = errors.New("the file is cut short or corrupt; copy or export the file again")
	errNotTIFF   = errors.New("the file is not a TIFF")
)

func newCorruptionError(format string, values ...any) error {
	return fmt.Errorf("%s, so the file is corrupt; copy or export the file again", fmt.Sprintf(format, values...))
}

// explainError prefixes err with the file's name, and appends the command that converts an unsupported
// form. It returns nil for nil.
func (f *File) explainError(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errTruncated
	}
	return f.Metadata.ExplainError(f.path, err)
}

// readError is a failure of the disk or the network, as opposed to corrupt data.
type readError struct{ error }

func (e readError) Unwrap() error { return e.error }

// errorTaggingReader wraps errors in [readError], so that they can be recognized after a decoder returns them.
type errorTaggingReader struct{ source io.ReaderAt }

func (r errorTaggingReader) ReadAt(data []byte, offset int64) (int, error) {
	byteCount, err := r.source.ReadAt(data, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		err = readError{err}
	}
	return byteCount, err
}
