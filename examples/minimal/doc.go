// Minimal flies a camera over the sample world. WASD moves, the mouse or the arrows look, Space and C
// rise and sink, and Shift is faster.
package main
