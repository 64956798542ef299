// Package land shapes the sample's island.
//
// A coarse map of the whole island is made once. A finer grid is its parent grid, subdivided, plus
// one octave of detail. So a tile costs a third more than its own samples at any zoom, holds nothing
// finer than it can show, and agrees exactly with its neighbours.
package land
