// Package wow opens a World of Warcraft 3.3.5a map as a live [assets.World], and reads its WMOs.
//
//   - [Open] opens a map from loose folders and MPQ archives.
//   - [ReadFile] reads one loose WMO, and [Files] lists what it is made from.
//
// One ADT is the quadtree node of zoom 6, and one yard counts as one metre. Opening reads a little
// of each ADT, and the rest is read as the engine asks for it:
//
//   - Zooms 0 and 1 come from a sketch of each ADT: nine of its chunks, and the WDL.
//   - Zooms 2 to 4 come from a summary of each ADT, which is kept on disk.
//   - Deeper zooms come from the ADTs and their textures.
//
// The packages under internal read the formats. M2 doodads are not read.
package wow
