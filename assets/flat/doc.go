// Package flat makes a 2D world from its finest pixels alone, and works out the coarser levels.
//
//   - [FromPixels] takes a function that colours any pixel.
//   - [FromChunks] takes a function that makes or fetches a whole chunk.
//   - [FromFiles] takes a sparse grid of chunk images, named by column and row.
//
// Pixel x, y lies at x, z = x × PixelSize, y × PixelSize, and either may be negative. For one big
// image, see package picture.
package flat
