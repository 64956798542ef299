package main

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
)

// writeFile touches the file only once its content is whole.
func writeFile(path string, write func(w io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, content.Bytes(), 0o666)
}

func writePNG(path string, picture image.Image, level png.CompressionLevel) error {
	return writeFile(path, func(w io.Writer) error { return (&png.Encoder{CompressionLevel: level}).Encode(w, picture) })
}
