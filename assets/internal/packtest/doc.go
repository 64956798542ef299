// Package packtest gives the tests of packs a small generated world, and functions that compare
// directories and worlds.
package packtest
