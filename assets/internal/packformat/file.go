package packformat

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

const (
	// Version is the format that this package reads and writes.
	Version = 1
	// HeaderName is the one file of a pack that is not named by its content.
	HeaderName = "overland.pack"
	// PrefixBytes is the length of the [Prefix] that starts every file.
	PrefixBytes = 36
	// MaxFileBytes is the size of the largest file.
	MaxFileBytes = 1 << 29

	magic     = "OVLD"
	extension = ".ovl"
	// checksumAt is where the checksum lies in the prefix; it covers all that comes before it.
	checksumAt = PrefixBytes - 4
)

// The faults that any file can have. None names a tile, so one bad file gives one text.
var (
	ErrForeign   = errors.New("not a file of an Overland pack")
	ErrTruncated = errors.New("the file is cut short")
	ErrChecksum  = errors.New("the file is damaged: a checksum does not match")
	ErrMalformed = errors.New("the file is damaged: the content does not follow the format")
	ErrMisplaced = errors.New("the file holds another file's contents")
)

// Kind says what a file holds.
type Kind uint16

// The kinds of file.
const (
	KindHeader Kind = iota
	KindIndex
	KindTerrain
	KindImagery
	KindCells
	KindModel
	KindTexture
)

// Folders returns the folder that holds each kind of file other than the header.
func Folders() []string {
	return []string{"index", "terrain", "imagery", "cells", "models", "textures"}
}

// Hash identifies a file's content. The zero value means no file.
type Hash [16]byte

// MarshalText writes the hash in hexadecimal.
func (h Hash) MarshalText() ([]byte, error) {
	return hex.AppendEncode(nil, h[:]), nil
}

// UnmarshalText reads what [Hash.MarshalText] wrote.
func (h *Hash) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(h)) {
		return ErrMalformed
	}
	_, err := hex.Decode(h[:], text)
	return err
}

// File names one file of a pack. The zero value is the header.
type File struct {
	Kind Kind
	Hash Hash
}

// Path returns where the file lies in the pack, with forward slashes.
func (f File) Path() string {
	if f.Kind == KindHeader {
		return HeaderName
	}
	return Folders()[f.Kind-1] + "/" + hex.EncodeToString(f.Hash[:]) + extension
}

// IsContentName reports whether a base name has the form that [File.Path] gives.
func IsContentName(name string) bool {
	_, isContent := parseContentName(name)
	return isContent
}

func parseContentName(name string) (hash Hash, isContent bool) {
	digits, hasExtension := strings.CutSuffix(name, extension)
	err := hash.UnmarshalText([]byte(digits))
	return hash, hasExtension && err == nil
}

// ParseContentPath is the inverse of [File.Path] for every file except the header.
func ParseContentPath(path string) (file File, isContent bool) {
	directory, name, _ := strings.Cut(path, "/")
	file.Kind = Kind(slices.Index(Folders(), directory) + 1)
	file.Hash, isContent = parseContentName(name)
	return file, isContent && file.Kind != KindHeader
}

// IsContentPath reports whether [ParseContentPath] accepts path.
func IsContentPath(path string) bool {
	_, isContent := ParseContentPath(path)
	return isContent
}

// HasMagic reports whether a file that starts with these bytes is a pack's, or what is left of one.
func HasMagic(start []byte) bool {
	return bytes.HasPrefix([]byte(magic), start[:min(len(start), len(magic))])
}

// Prefix says how a file divides. The body is checksummed as a whole. The tail holds a bundle's
// tiles, each with its own checksum, so that one can be read alone.
type Prefix struct {
	BodyBytes, TailBytes int
}

// FileBytes returns the size of the whole file.
func (p Prefix) FileBytes() int {
	return PrefixBytes + p.BodyBytes + p.TailBytes
}

// Seal returns a whole file and its name.
func Seal(kind Kind, body []byte, tail ...[]byte) (File, []byte) {
	data := bytes.Join(append([][]byte{make([]byte, PrefixBytes), body}, tail...), nil)
	copy(data, magic)
	binary.LittleEndian.PutUint16(data[4:], Version)
	binary.LittleEndian.PutUint16(data[6:], uint16(kind))
	binary.LittleEndian.PutUint32(data[8:], uint32(len(body)))
	binary.LittleEndian.PutUint32(data[12:], uint32(len(data)-PrefixBytes-len(body)))
	sum := sha256.Sum256(data)
	file := File{Kind: kind}
	if kind != KindHeader {
		file.Hash = Hash(sum[:])
	}
	copy(data[16:], file.Hash[:])
	binary.LittleEndian.PutUint32(data[checksumAt:], checksum(data[:checksumAt], body))
	return file, data
}

// ReadPrefix checks the first [PrefixBytes] of a file, or as many as it has.
func (f File) ReadPrefix(start []byte) (Prefix, error) {
	switch {
	case !HasMagic(start):
		return Prefix{}, ErrForeign
	case len(start) < PrefixBytes:
		return Prefix{}, ErrTruncated
	}
	if version := binary.LittleEndian.Uint16(start[4:]); version != Version {
		return Prefix{}, fmt.Errorf("the file has pack format version %d, and this program reads version %d", version, Version)
	}
	if Kind(binary.LittleEndian.Uint16(start[6:])) != f.Kind || Hash(start[16:]) != f.Hash {
		return Prefix{}, ErrMisplaced
	}
	body, tail := int64(binary.LittleEndian.Uint32(start[8:])), int64(binary.LittleEndian.Uint32(start[12:]))
	if size := PrefixBytes + body + tail; size > MaxFileBytes {
		return Prefix{}, fmt.Errorf("the file declares %d bytes, and the limit is %d", size, MaxFileBytes)
	}
	return Prefix{BodyBytes: int(body), TailBytes: int(tail)}, nil
}

// Body returns the checked body from a file's bytes. The tail need not be among them.
func (f File) Body(data []byte) ([]byte, error) {
	prefix, err := f.ReadPrefix(data)
	if err != nil {
		return nil, err
	}
	if len(data) < PrefixBytes+prefix.BodyBytes {
		return nil, ErrTruncated
	}
	body := data[PrefixBytes:][:prefix.BodyBytes]
	if checksum(data[:checksumAt], body) != binary.LittleEndian.Uint32(data[checksumAt:]) {
		return nil, ErrChecksum
	}
	return body, nil
}

// Verify checks that data is the whole content of f, including its tail.
func (f File) Verify(data []byte) error {
	body, err := f.Body(data)
	if err != nil {
		return err
	}
	if _, expected := Seal(f.Kind, body, data[PrefixBytes+len(body):]); !bytes.Equal(data, expected) {
		return ErrChecksum
	}
	return nil
}

func checksum(parts ...[]byte) uint32 {
	var sum uint32
	for _, part := range parts {
		sum = crc32.Update(sum, crc32.IEEETable, part)
	}
	return sum
}
