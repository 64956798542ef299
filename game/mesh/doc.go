// Package mesh builds small models in code, for a game's own figures and model sources.
//
//   - Start a part: [Box], or an empty [assets.Part].
//   - Add to it: [Ball], [Rod], [Sheet], [Lathe].
//   - Make a model of it: [Model].
package mesh
