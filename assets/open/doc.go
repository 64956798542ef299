// Package open turns a path into a world: a manifest, a pack, a bare heightmap or bare tiles.
//
// [World] streams tiles and World of Warcraft maps as they are. It bakes the rest into a cache
// folder, in stages, so that a changed input costs only the stages that depend on it. A [Watch] says
// when to open a world again. A game that ships a pack uses package pack instead, and links less.
package open
