// Package manifest reads the TOML file that names a world's sources.
//
// [Read] returns a checked [Manifest]. Package open turns one into a world, and docs/worlds.md
// describes every key.
package manifest
