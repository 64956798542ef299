package gltf

const (
	// MaxBytes is the most that a model and the files it uses may hold together, including the
	// decompressed size of meshopt buffer views.
	MaxBytes = 1 << 30
	// MaxObjects is the most JSON objects in a model. It also bounds the joints in all skins together.
	MaxObjects = 1 << 21
	// MaxTriangles is the most triangles in a model, counting a mesh for each node and GPU
	// instance that uses it. It also bounds the values in all sparse accessors together.
	MaxTriangles = 1 << 22
	// MaxDeformations is the most operations in the static pose: one for each vertex and each of its
	// JOINTS_n sets or weighted morph attributes, one for each morph target of a node's primitives, and one
	// for each joint and each of its ancestors.
	MaxDeformations = 1 << 28
	// MaxImagePixels is the most pixels in one image. A model's images together may have four times
	// as many; any beyond that are left out.
	MaxImagePixels = 8192 * 8192
)
