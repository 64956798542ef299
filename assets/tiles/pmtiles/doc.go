// Package pmtiles reads PMTiles version 3, from a file or by range requests.
//
// The format is specified at https://github.com/protomaps/PMTiles/blob/main/spec/v3/spec.md.
package pmtiles
