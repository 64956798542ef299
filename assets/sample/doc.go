// Package sample generates a world on demand, the same every time, with no files to read.
//
// It is an island 65,536 m across, with 1 m terrain and 0.25 m imagery: coasts, lakes, rivers,
// mountains, woods, fields, and roads between villages. [World] opens it, and [Beacons]
// lists the places that the sample game sends its player to.
//
// Its parts are under internal:
//
//   - land shapes the ground.
//   - settle chooses where villages, roads, landmarks and groves stand, and levels the ground for them.
//   - paint colours the ground.
//   - models builds what is placed.
//
// A model's front faces +z. Inns, barns, churches, keeps, watchtowers and stone cottages have an
// open door in the middle of it, and a room inside.
package sample
