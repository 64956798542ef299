// Package meshopt decodes the bitstreams of the glTF extensions KHR_meshopt_compression and
// EXT_meshopt_compression. The second is a subset of the first.
package meshopt
