// Package client finds the game's files in loose folders and MPQ archives, by names in any letter
// case and with either slash.
//
// [Open] puts a Data folder's archives in patch order. [Read] and [Peek] decode the strongest copy of
// a file.
package client
