// Package pngrows decodes a PNG a row at a time, so that its size does not matter. It follows the
// PNG specification (ISO/IEC 15948), and gives the colours that package image/png does.
package pngrows
