// Package sweep makes every level of a pyramid in one pass over its deepest tiles, where making each
// tile alone would read the whole source again for each level.
//
// Each deepest tile gives a reduced share to the coarse tiles that show any of it. A coarse tile is put
// together and handed over when its last share has come, so only those along the pass's front are held.
package sweep
