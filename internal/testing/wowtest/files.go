package wowtest

import (
	"encoding/binary"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/overland-engine/overland/internal/testing/tooltest"
)

// Files are contents by their names in the game, with either slash.
type Files map[string][]byte

// Write writes the files loose under dir, and returns dir.
func (f Files) Write(t testing.TB, dir string) string {
	t.Helper()
	for name, data := range f {
		path := filepath.Join(dir, onDisk(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func onDisk(name string) string { return filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")) }

// Archive has smpq add the files to the archive at an absolute path, making it if need be. The
// options are smpq's; without -M the archive is of version 2.
func (f Files) Archive(t testing.TB, path string, options ...string) {
	t.Helper()
	tooltest.Need(t, "smpq", "smpq")
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	arguments := []string{"--create", "-M", "2"}
	if _, err := os.Stat(path); err == nil {
		arguments = []string{"--append"}
	}
	arguments = append(append(arguments, options...), path)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		arguments = append(arguments, onDisk(name))
	}
	command := exec.CommandContext(t.Context(), "smpq", arguments...)
	command.Dir = f.Write(t, t.TempDir())
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("smpq: %v: %s", err, output)
	}
}

// Bytes lays values end to end, little-endian. An int takes 4 bytes, and a string only its own.
func Bytes(values ...any) (data []byte) {
	for _, value := range values {
		switch v := value.(type) {
		case int:
			value = uint32(v)
		case string:
			value = []byte(v)
		}
		var err error
		if data, err = binary.Append(data, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
	return data
}

// Tagged frames values as a chunk.
func Tagged(tag string, values ...any) []byte {
	payload := Bytes(values...)
	return Bytes([]byte{tag[3], tag[2], tag[1], tag[0]}, len(payload), payload)
}

func zeros(count int) []byte { return make([]byte, count) }

func put(data []byte, offset int, values ...any) { copy(data[offset:], Bytes(values...)) }

// names returns a chunk of names and where each starts.
func names(paths []string) (text []byte, offsets []uint32) {
	for _, path := range paths {
		text, offsets = Bytes(text, path, "\x00"), append(offsets, uint32(len(text)))
	}
	return text, offsets
}
