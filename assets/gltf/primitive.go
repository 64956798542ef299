package gltf

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"
	schema "github.com/qmuntal/gltf"

	"github.com/overland-engine/overland/assets"
)

// vertexReader evaluates a primitive's vertices in the static pose.
type vertexReader struct {
	mode schema.PrimitiveMode
	// indices is nil if the primitive is not indexed.
	indices                         *accessor
	positions, normals, uvs, colors morphedAttribute
	material                        material
	// skeleton is nil if the primitive is not skinned.
	skeleton   *skin
	influences []influenceSet
}

func countTriangles(mode schema.PrimitiveMode, indexCount int) int {
	switch mode {
	case schema.PrimitiveTriangles:
		return indexCount / 3
	case schema.PrimitiveTriangleStrip, schema.PrimitiveTriangleFan:
		return max(indexCount, 2) - 2
	}
	return 0
}

// getTriangleCount returns the declared count, or 0 if the primitive has no valid accessor to count.
func (d *document) getTriangleCount(primitive *schema.Primitive) int {
	index, hasPositions := primitive.Attributes[schema.POSITION]
	if primitive.Indices != nil {
		index = *primitive.Indices
	}
	declared, err := getElement(d.Accessors, index, "accessors")
	if err != nil || !hasPositions {
		return 0
	}
	return countTriangles(primitive.Mode, declared.Count)
}

// readPrimitive returns a primitive's triangles, morphed by weights and then skinned by skeleton, which
// may be nil. The result has only the vertices that the triangles use.
func (b *builder) readPrimitive(primitive *schema.Primitive, weights []float64, skeleton *skin) (assets.Part, error) {
	if _, hasPositions := primitive.Attributes[schema.POSITION]; !hasPositions {
		b.warnings.add("primitives without a POSITION attribute were discarded")
		return assets.Part{}, nil
	}
	if countTriangles(primitive.Mode, 3) == 0 {
		b.warnings.add("points and lines were discarded; only triangles are drawn")
		return assets.Part{}, nil
	}
	b.warnings.addIf(len(primitive.Targets) > 0, "morph targets were discarded; meshes are fixed at their default weights")
	reader, err := b.newVertexReader(primitive, weights, skeleton)
	if err != nil {
		return assets.Part{}, err
	}
	triangleCount := b.doc.getTriangleCount(primitive)
	part := assets.Part{Material: reader.material.Material, Indices: make([]uint32, 0, 3*triangleCount)}
	// A key is a source vertex, and above that the face normal if the vertex has no normal of its own.
	outputIndices := make(map[uint64]uint32, min(reader.positions.base.Count, 3*triangleCount))
	for n := range triangleCount {
		triangle, err := reader.readTriangle(n)
		if err != nil {
			return assets.Part{}, err
		}
		isDegenerate := triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[0] == triangle[2]
		if isDegenerate && primitive.Mode == schema.PrimitiveTriangleStrip {
			continue
		}
		var vertices [3]assets.Vertex
		for i, source := range triangle {
			if index, exists := outputIndices[uint64(source)]; exists {
				vertices[i] = part.Vertices[index]
			} else if vertices[i], err = reader.evaluateVertex(source); err != nil {
				return assets.Part{}, err
			}
		}
		for i, vertex := range vertices {
			key := uint64(triangle[i])
			if vertex.Normal == [3]float32{} {
				origin := vertices[0].Point()
				normal := unitOrUp(vertices[1].Point().Sub(origin).Cross(vertices[2].Point().Sub(origin)))
				vertex.Normal = narrow(normal)
				key |= packDirection(normal) << 32
			}
			index, exists := outputIndices[key]
			if !exists {
				index = uint32(len(part.Vertices))
				outputIndices[key] = index
				part.Vertices = append(part.Vertices, vertex)
			}
			part.Indices = append(part.Indices, index)
		}
	}
	return part, nil
}

func (b *builder) newVertexReader(primitive *schema.Primitive, weights []float64, skeleton *skin) (*vertexReader, error) {
	r := &vertexReader{mode: primitive.Mode, skeleton: skeleton}
	if b.doc.isDracoOnly(primitive) {
		return nil, b.doc.makeDracoError()
	}
	var err error
	if r.material, err = b.readMaterial(primitive.Material); err != nil {
		return nil, err
	}
	if r.positions, err = b.readMorphedAttribute(primitive, weights, schema.POSITION, 0, schema.AccessorVec3); err != nil {
		return nil, err
	}
	vertexCount := r.positions.base.Count
	r.normals, err = b.readMorphedAttribute(primitive, weights, schema.NORMAL, vertexCount, schema.AccessorVec3)
	if err == nil {
		r.colors, err = b.readMorphedAttribute(primitive, weights, schema.COLOR_0, vertexCount, schema.AccessorVec3, schema.AccessorVec4)
	}
	if err == nil && r.material.Texture != 0 {
		r.uvs, err = b.readMorphedAttribute(primitive, weights, fmt.Sprint("TEXCOORD_", r.material.uvSet), vertexCount, schema.AccessorVec2)
	}
	if err == nil && skeleton != nil {
		r.influences, err = b.readInfluences(primitive, vertexCount)
	}
	if err == nil && primitive.Indices != nil {
		r.indices, err = b.readAccessor("indices", *primitive.Indices, 0, schema.AccessorScalar)
	}
	if err != nil {
		return nil, err
	}
	evaluationCount := 3 * b.doc.getTriangleCount(primitive)
	if r.normals.base != nil {
		evaluationCount = min(evaluationCount, vertexCount)
	}
	deformerCount := len(r.influences) + len(r.positions.targets) + len(r.normals.targets) + len(r.colors.targets) + len(r.uvs.targets)
	return r, cmp.Or(b.chargeDeformations(1, len(primitive.Targets)), b.chargeDeformations(max(evaluationCount, 1), deformerCount))
}

// isDracoOnly reports whether primitive is compressed with Draco and has no uncompressed fallback.
func (d *document) isDracoOnly(primitive *schema.Primitive) bool {
	positions, err := getElement(d.Accessors, primitive.Attributes[schema.POSITION], "accessors")
	return err == nil && positions.BufferView == nil && primitive.Extensions[dracoExtension] != nil
}

// readTriangle returns the source vertices of the nth triangle, counterclockwise from the front.
func (r *vertexReader) readTriangle(n int) (triangle [3]int, err error) {
	switch r.mode {
	case schema.PrimitiveTriangleStrip:
		triangle = [3]int{n, n + 1 + n%2, n + 2 - n%2}
	case schema.PrimitiveTriangleFan:
		triangle = [3]int{n + 1, n + 2, 0}
	default:
		triangle = [3]int{3 * n, 3*n + 1, 3*n + 2}
	}
	if r.skeleton != nil && r.skeleton.isMirrored {
		triangle[1], triangle[2] = triangle[2], triangle[1]
	}
	if r.indices == nil {
		return triangle, nil
	}
	for i, element := range triangle {
		if triangle[i], err = toIndex(r.indices.getVector(element)[0], r.positions.base.Count); err != nil {
			return triangle, fmt.Errorf("indices[%d]: vertex %w", element, err)
		}
	}
	return triangle, nil
}

// evaluateVertex returns a posed vertex. Its normal is zero if the primitive has no usable one.
func (r *vertexReader) evaluateVertex(index int) (assets.Vertex, error) {
	position, normal := r.positions.evaluate(index), r.normals.evaluate(index).Vec3()
	if r.skeleton != nil {
		matrix, err := r.skeleton.blendJoints(r.influences, index)
		if err != nil {
			return assets.Vertex{}, err
		}
		position = matrix.Mul4x1(position)
		normal = makeNormalMatrix(matrix).Mul3x1(normal)
	}
	uv := r.material.uvTransform.Mul3x1(r.uvs.evaluate(index).Vec2().Vec3(1))
	vertex := assets.Vertex{Position: narrow(position.Vec3()), UV: [2]float32{float32(uv[0]), float32(uv[1])}, Color: r.material.defaultColor}
	if hasDirection(normal) {
		vertex.Normal = narrow(normal.Normalize())
	}
	if r.colors.base != nil {
		vertex.Color = r.material.encodeColor(r.colors.evaluate(index))
	}
	return vertex, nil
}

// packDirection rounds a unit vector to 30 bits, so that the faces of one plane share their vertices.
func packDirection(v mgl64.Vec3) uint64 {
	return uint64(v[0]*511+511.5)<<20 | uint64(v[1]*511+511.5)<<10 | uint64(v[2]*511+511.5)
}
