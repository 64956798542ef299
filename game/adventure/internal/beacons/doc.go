// Package beacons is the sample's goal: light every beacon.
//
// It shows how game state outlives residency. A beacon is a streamed placement, whose entity is
// removed when the player leaves and made afresh when they return. So which beacons are lit is kept
// in a [Quest], by placement ID, and the flame is put back whenever one becomes resident (flames.go).
package beacons
