// Package executor decides where and when loads run. Give one to the engine in its options.
//
//   - Suit the platform: [Default], which is a [Pool] of goroutines, or [Sliced] in a browser.
//   - Replay a test exactly, on a fake clock: [Stepped].
//   - Make loads late, and some fail: [Unreliable].
package executor
