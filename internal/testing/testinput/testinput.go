// Package testinput seeds property tests and writes their input files.
package testinput

import (
	"bytes"
	"errors"
	"flag"
	"image"
	"image/png"
	"log"
	"os"
	"path/filepath"
	"testing"
)

// SeedProperties makes property tests repeatable, from TestMain. Pass -rapid.seed=0 to explore.
func SeedProperties() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
}

// Write writes a file, making its folder, and returns its path.
func Write(tb testing.TB, path, text string) string {
	tb.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		tb.Fatal(err)
	}
	return path
}

// WritePNG writes an image and returns its path.
func WritePNG(tb testing.TB, path string, picture image.Image) string {
	tb.Helper()
	var data bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, picture); err != nil {
		tb.Fatal(err)
	}
	return Write(tb, path, data.String())
}
