// Package player moves a character through a streamed world, with a camera that follows it or flies
// free.
//
//   - [InstallFreeCamera] is the least that a game needs to look around.
//   - [Install] adds it to a game, and [Player.TravelTo] takes it far away.
//   - [Body] walks, runs, jumps, swims and glides (body.go), and collides (collision.go, with
//     walls.go and floors.go). It waits
//     at the edge of what has loaded, so it never falls through ground or enters a wall.
//   - The camera that follows is in follow.go, and the one that flies in [Fly].
//
// Nothing here draws: give the body a figure or a sprite at [Body.Position].
package player
