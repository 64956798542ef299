package textfile

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns the text as UTF-8, following a byte order mark if there is one. Bytes that are not
// valid become U+FFFD. It refuses text longer than limit bytes; if r is a file, before reading any.
func Read(r io.Reader, limit int64) ([]byte, error) {
	var text bytes.Buffer
	if file, isFile := r.(fs.File); isFile {
		if info, err := file.Stat(); err == nil {
			if err := CheckSize(info.Size(), limit); err != nil {
				return nil, err
			}
			text.Grow(int(info.Size()) + bytes.MinRead)
		}
	}
	if _, err := text.ReadFrom(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), limit+1)); err != nil {
		return nil, err
	}
	if int64(text.Len()) > limit {
		return nil, fmt.Errorf("the text is larger than the limit of %s", humanize.IBytes(uint64(limit)))
	}
	return text.Bytes(), nil
}

// CheckSize returns an error if a file of byteCount bytes exceeds limit.
func CheckSize(byteCount, limit int64) error {
	if byteCount > limit {
		return fmt.Errorf("the file has %s bytes, and is larger than the limit of %s", humanize.Comma(byteCount), humanize.IBytes(uint64(limit)))
	}
	return nil
}
