package chunked

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Framing is the bytes before a chunk's payload: its tag and its length.
const Framing = 8

// maxChunks is far more than any file has at one level, but for the distant terrain of a full map.
const maxChunks = 1 << 14

// Damaged returns the error for a file that contradicts its format.
func Damaged(format string, values ...any) error {
	return fmt.Errorf("damaged data (%s); copy or save the file again", fmt.Sprintf(format, values...))
}

// ErrLaterVersion is wrapped by the error for a file of a later version of the game.
var ErrLaterVersion = errors.New("data from a later version of the game")

// Later returns the error for a file that shows a sign of a later version of the game.
func Later(sign string) error {
	return fmt.Errorf("%w (%s); use the files of 3.3.5a", ErrLaterVersion, sign)
}

// Bytes reads part of a file.
func Bytes(file *io.SectionReader, offset, size int64) ([]byte, error) {
	if offset < 0 || size < 0 || offset+size > file.Size() {
		return nil, Damaged("the file ends %d bytes early", offset+size-file.Size())
	}
	data := make([]byte, size)
	if n, err := file.ReadAt(data, offset); n < len(data) {
		return nil, err
	}
	return data, nil
}

// Section returns bytes in memory as a file.
func Section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func header(file *io.SectionReader, offset int64) (tag string, payload *io.SectionReader, err error) {
	framing, err := Bytes(file, offset, Framing)
	if err != nil {
		return "", nil, err
	}
	slices.Reverse(framing[:4])
	tag, size := string(framing[:4]), int64(binary.LittleEndian.Uint32(framing[4:]))
	if over := offset + Framing + size - file.Size(); over > 0 {
		return "", nil, Damaged("the file's %q chunk ends %d bytes early", tag, over)
	}
	return tag, io.NewSectionReader(file, offset+Framing, size), nil
}

// At returns the payload of the chunk at an offset, which must have the given tag.
func At(file *io.SectionReader, offset int64, want string) (*io.SectionReader, error) {
	tag, payload, err := header(file, offset)
	if err == nil && tag != want {
		return nil, Damaged("the file has %q where %s should be", tag, want)
	}
	return payload, err
}

// CheckVersion checks the chunk that opens a file. Kind names the format, with its article.
func CheckVersion(file *io.SectionReader, kind string, want uint32) error {
	start, err := Bytes(file, 0, min(12, file.Size()))
	if err != nil {
		return err
	}
	if len(start) < 12 || string(start[:4]) != "REVM" {
		return fmt.Errorf("the file is not %s file, as MVER is not the first chunk; copy or save the file again", kind)
	}
	if version := binary.LittleEndian.Uint32(start[8:]); version != want {
		return fmt.Errorf("the file has version %d, and %s of 3.3.5a has %d; use the files of 3.3.5a", version, kind, want)
	}
	return nil
}

// Index holds the payload of the first chunk with each tag.
type Index map[string]*io.SectionReader

// Walk finds the chunks that follow each other from an offset to the end of the file.
func Walk(file *io.SectionReader, offset int64) (Index, error) {
	index := Index{}
	for count := 0; offset+Framing <= file.Size(); count++ {
		if count == maxChunks {
			return nil, Damaged("the file has more than %d chunks", maxChunks)
		}
		tag, payload, err := header(file, offset)
		if err != nil {
			return nil, err
		}
		if index[tag] == nil {
			index[tag] = payload
		}
		offset += Framing + payload.Size()
	}
	return index, nil
}

// Records reads as many values of a fixed size as a payload holds. A nil payload holds none.
func Records[T any](payload *io.SectionReader) ([]T, error) {
	if payload == nil {
		return nil, nil
	}
	data, err := Bytes(payload, 0, payload.Size())
	if err != nil {
		return nil, err
	}
	if same, ok := any(data).([]T); ok {
		return same, nil
	}
	records := make([]T, len(data)/binary.Size(new(T)))
	_, err = binary.Decode(data, binary.LittleEndian, records)
	return records, err
}

// Decode fills a value of a fixed size, or a slice of them, from an offset.
func Decode(file *io.SectionReader, offset int64, value any) error {
	data, err := Bytes(file, offset, int64(binary.Size(value)))
	if err == nil {
		_, err = binary.Decode(data, binary.LittleEndian, value)
	}
	return err
}

// MaxPath is the most bytes in the name of a file that another refers to.
const MaxPath = 1024

// Path returns the name that starts at an offset in a chunk of names.
func Path(names []byte, offset uint32) (string, error) {
	if int64(offset) > int64(len(names)) {
		return "", Damaged("a name lies outside the chunk")
	}
	name, _, _ := bytes.Cut(names[offset:], []byte{0})
	if len(name) > MaxPath || slices.ContainsFunc(name, func(c byte) bool { return c < ' ' }) {
		return "", Damaged("a name is not a path")
	}
	return string(name), nil
}

// MaxLength is the most that a height or a coordinate may be, either side of zero.
const MaxLength = 1e6

// Plausible reports whether every value is a number within [MaxLength].
func Plausible(values ...float32) bool {
	for _, v := range values {
		if !(v >= -MaxLength && v <= MaxLength) {
			return false
		}
	}
	return true
}
