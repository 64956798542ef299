// Package maps adds a minimap, and a full map that pans and zooms.
//
//   - Add them: [Install].
//   - Mark places, and answer a click: [Options].
//   - Hold the player still under the full map: [Maps.IsOpen].
//
// Each is a [components.TopDown] viewer, so it streams from the same caches as the camera and works
// in any world. Each keeps its picture, and draws it again only when it has moved or more has loaded.
package maps
