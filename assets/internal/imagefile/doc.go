// Package imagefile decodes a PNG, JPEG or WebP file whole, within a limit on its size, and reads
// its rows as sRGB.
package imagefile
