// Package gltf reads glTF 2.0 models, as .gltf or .glb.
//
//   - To read one model at full detail, call [ReadFile].
//   - To tell when a model has changed, watch what [Files] returns.
//   - To stream models from their source files, use a [Folder].
//
// The default scene is flattened into one static model, with a part for each [assets.Material]. The pose
// includes skins, default morph weights, GPU instances and node visibility. The model has the triangles,
// normals, vertex colors, base color and its texture and sampler, alpha masks and sidedness. A blended
// material becomes a mask at half alpha. Meshopt compression and quantization are decoded.
//
// An extension that does not define geometry is discarded with a warning, even if it is required. For
// Draco meshes and Basis Universal base color textures with no fallback, the error has a command that
// converts the file.
//
// # What a model can reach
//
// A model never opens a URL, an absolute path or anything but a regular file. Its buffers must lie
// in its own folder or below, since any bytes at all pass for geometry. Asset packs share their
// textures, so an image may lie anywhere under the folder two above the model's, short of the top
// of the file system, and is used only if it decodes as PNG, JPEG or WebP. Symbolic links cannot
// lead outside these roots.
//
// # Limits
//
// [MaxBytes], [MaxObjects], [MaxTriangles], [MaxDeformations] and [MaxImagePixels] are checked before
// the memory or time is used. Bad data gives an error of one line that names the file, and never a panic.
package gltf
