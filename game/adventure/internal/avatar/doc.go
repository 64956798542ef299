// Package avatar draws a player's body as a traveller with a glider.
//
// The mesh is built in code (shape.go), and a pose is worked out from how the body moves (pose.go).
// Each tick the vertices are moved on the CPU, and the renderer draws them as a [render.Figure].
package avatar
