// Package traverse moves a viewer along a route through a schedule's real systems, a game's own
// included, and reports what that cost and how it looked. It needs no display.
//
// Get a [Route] from [Plan] or [ReadRoute], start a [Run] on it, tick that until it is done, and
// take its [Report].
package traverse
