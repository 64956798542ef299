// Package bake writes a world as a pack: the folder that a game ships and package pack opens.
//
// [Write] takes any world, whether opened from files or supplied from Go. A source that is sparse
// can implement [Lister], so that its tiles need not be searched for.
package bake
