// Package controls turns the keyboard, mouse and gamepads into one [Input] for each tick.
//
//   - Read the devices: [Install], then [Input.Holds], [Input.Began] and the axes.
//   - Use other keys, or play in a test: give Install a [Source].
//   - Name a key on screen: [Controls.Label].
package controls
