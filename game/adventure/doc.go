// Package adventure is the sample game, put together from the other sub-packages of game.
//
//   - Play it in any world with terrain: [Install], which is also the place to start reading.
//   - Play it, or browse a flat world: [InstallSuitable].
//
// It needs only the public API, so the folder can be copied. It writes no files of its own, so it
// runs in a browser as it does on a desktop.
package adventure
