// Package packread streams a pack from any file system.
//
// A [Reader] follows a layer's index to the file that holds a tile or a model. Where files can be
// read at an offset it reads one tile of a bundle; elsewhere it reads whole files and keeps the last
// few. No file stays open between calls.
package packread
