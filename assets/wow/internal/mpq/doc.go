// Package mpq reads MPQ archives of versions 1 and 2.
//
// [Open] reads an archive's tables, and [Archive.Open] gives a member that is read at any offset, so
// that only the sectors asked for are unpacked. Members may be encrypted, and stored plain or with
// zlib, bzip2 or PKWARE implode. Names match in any letter case and with either slash.
package mpq
