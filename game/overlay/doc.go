// Package overlay shows how a game streams, and where its time and memory go.
//
//   - Add it: [Install].
//   - Let it save routes and profiles: [Options].
//   - Hold the player still while streaming is frozen: [Overlay.Frozen].
//
// Its panels are the frame times (frames.go), the time of each system (timings.go), memory and the
// caches (memory.go), and the atlas (atlas.go). Its keys tint the ground, freeze the streaming camera
// (freeze.go), record a route for package traverse (recorder.go) and take a CPU profile (profile.go).
package overlay
