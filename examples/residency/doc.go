// Residency is the minimal example with a system of its own, which logs each placement as it streams in.
package main
