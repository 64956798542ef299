// Package pack opens the baked world that a game ships.
//
// A pack is a folder that package bake wrote. [Open] reads it from any [io/fs.FS], such as
// [os.DirFS] or an [embed.FS], and links no code for models, manifests or other source formats.
// docs/pack-format.md describes the files.
package pack
