// Package game runs a streamed world as an Ebitengine game.
//
//   - Start: [New] wires a schedule, an engine, a renderer and one camera. Add systems to
//     Game.Schedule and call [Game.Run].
//   - Move the camera: [Game.CameraComponents], or packages player and topdown.
//   - Pick with the cursor: [Game.Ray].
//   - Draw over the picture: [Game.Screen], or package hud.
//   - Put the picture through an effect: [Game.DrawPicture].
//   - Stream somewhere else too: [Game.NewViewer].
//   - Embed it in another game: call [Game.Update] and [Game.Draw], and see Options.Entities.
//
// Of the other sub-packages, controls reads the devices, mesh builds models in code, maps and overlay
// are ready-made panels, traverse measures a route, and adventure is the sample game.
package game
