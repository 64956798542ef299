// Package packformat turns the parts of a pack into bytes and back. It does no I/O.
//
// Each file holds both directions for one part, so that they change together:
//
//   - file.go: the prefix that every file starts with, and how files are named.
//   - header.go, page.go and bundle.go: the way from the header to one tile.
//   - heights.go, pixels.go, cell.go and model.go: what is stored.
//
// docs/pack-format.md is the specification. Decoders check every declared size against a limit, or
// against the bytes at hand, before they allocate.
package packformat
