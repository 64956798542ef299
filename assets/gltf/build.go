package gltf

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	schema "github.com/qmuntal/gltf"

	"github.com/overland-engine/overland/assets"
)

// builder flattens a document into a model, reading each object once however often it is used.
type builder struct {
	doc      *document
	scene    *scene
	model    assets.Model
	warnings warningList

	accessors map[int]*accessor
	skins     map[int]*skin
	materials map[int]material
	// sharedPrimitives has the primitives that were read without a node's own skin or morph weights.
	sharedPrimitives map[*schema.Primitive]assets.Part
	images           map[int]*imageTextures
	partIndices      map[assets.Material]int

	// These are charged against the limits.
	sparseValueCount, imagePixelCount, jointCount, deformationCount int
}

func (d *document) build() (*assets.Model, []string, error) {
	b := &builder{
		doc:              d,
		model:            assets.Model{Levels: make([]assets.Level, 1)},
		accessors:        map[int]*accessor{},
		skins:            map[int]*skin{},
		materials:        map[int]material{},
		sharedPrimitives: map[*schema.Primitive]assets.Part{},
		images:           map[int]*imageTextures{},
		partIndices:      map[assets.Material]int{},
	}
	if err := b.addScene(); err != nil {
		return nil, nil, inFile(d.path, err)
	}
	model := b.model // A copy, so that the model does not keep the document alive.
	return &model, b.warnings.sentences, nil
}

func (b *builder) addScene() (err error) {
	if err := b.doc.checkRequiredExtensions(); err != nil {
		return err
	}
	b.warnings.addForDocument(b.doc)
	if b.scene, err = b.doc.evaluateScene(); err != nil {
		return err
	}
	instanceSets := make([]instanceSet, len(b.scene.meshNodes))
	triangleCount := 0
	for i, index := range b.scene.meshNodes {
		if instanceSets[i], err = b.readInstances(b.doc.Nodes[index]); err == nil {
			triangleCount, err = b.doc.addTriangleCount(triangleCount, *b.doc.Nodes[index].Mesh, instanceSets[i].count)
		}
		if err != nil {
			return fmt.Errorf("nodes[%d]: %w", index, err)
		}
	}
	for i, index := range b.scene.meshNodes {
		if err := b.addMeshNode(index, &instanceSets[i]); err != nil {
			return err
		}
	}
	return b.model.Validate()
}

// addTriangleCount returns total plus the triangles of instanceCount copies of a mesh, or an error if that
// exceeds MaxTriangles. It reads no geometry.
func (d *document) addTriangleCount(total, meshIndex, instanceCount int) (int, error) {
	mesh, err := getElement(d.Meshes, meshIndex, "meshes")
	if err != nil {
		return 0, err
	}
	for i := range mesh.Primitives {
		primitive, err := getElement(mesh.Primitives, i, "primitives")
		if err != nil {
			return 0, fmt.Errorf("meshes[%d].%w", meshIndex, err)
		}
		// Empty primitives count too, which bounds the time that they take.
		count, copyCount := max(d.getTriangleCount(primitive), 1), max(instanceCount, 1)
		if count > (MaxTriangles-total)/copyCount {
			return 0, fmt.Errorf("meshes[%d].primitives[%d] adds %d × %d triangles to %d, and the limit is %d; split or simplify the model",
				meshIndex, i, copyCount, count, total, MaxTriangles)
		}
		total += count * copyCount
	}
	return total, nil
}

// chargeDeformations counts count × factor operations against MaxDeformations.
func (b *builder) chargeDeformations(count, factor int) error {
	if factor > 0 && count > (MaxDeformations-b.deformationCount)/factor {
		return fmt.Errorf("the static pose needs more than %d skin and morph operations; split or simplify the model", MaxDeformations)
	}
	b.deformationCount += count * factor
	return nil
}

func (b *builder) addMeshNode(nodeIndex int, instances *instanceSet) (err error) {
	node := b.doc.Nodes[nodeIndex]
	mesh := b.doc.Meshes[*node.Mesh]
	for i, primitive := range mesh.Primitives {
		transform := b.scene.nodes[nodeIndex].globalTransform
		var skeleton *skin
		if node.Skin != nil && hasInfluences(primitive, 0) {
			if skeleton, err = b.readSkin(*node.Skin); err != nil {
				return err
			}
			transform = mgl64.Ident4()
			b.warnings.add("skeletons were discarded; skinned meshes are fixed in the static pose of their joints")
		}
		isShared := skeleton == nil && len(node.Weights) == 0
		part, isCached := b.sharedPrimitives[primitive]
		if !isShared || !isCached {
			if part, err = b.readPrimitive(primitive, getMorphWeights(node, mesh), skeleton); err != nil {
				return fmt.Errorf("meshes[%d].primitives[%d]: %w", *node.Mesh, i, err)
			}
		}
		if isShared {
			b.sharedPrimitives[primitive] = part
		}
		for instance := range instances.count {
			b.appendTransformed(&part, transform.Mul4(instances.getTransform(instance)))
		}
	}
	return nil
}

// appendTransformed adds a transformed copy of primitive to the part that has its material.
func (b *builder) appendTransformed(primitive *assets.Part, transform mgl64.Mat4) {
	normalMatrix := makeNormalMatrix(transform)
	if len(primitive.Indices) == 0 || normalMatrix == (mgl64.Mat3{}) {
		return
	}
	part := b.getOrAddPart(primitive.Material)
	first := uint32(len(part.Vertices))
	part.Vertices = slices.Grow(part.Vertices, len(primitive.Vertices))
	for _, vertex := range primitive.Vertices {
		vertex.Position = narrow(transform.Mul4x1(widen(vertex.Position).Vec4(1)).Vec3())
		vertex.Normal = narrow(unitOrUp(normalMatrix.Mul3x1(widen(vertex.Normal))))
		part.Vertices = append(part.Vertices, vertex)
	}
	second, third := 1, 2
	if isMirrored(transform) {
		second, third = third, second
	}
	part.Indices = slices.Grow(part.Indices, len(primitive.Indices))
	for triangle := range slices.Chunk(primitive.Indices, 3) {
		part.Indices = append(part.Indices, first+triangle[0], first+triangle[second], first+triangle[third])
	}
}

func (b *builder) getOrAddPart(material assets.Material) *assets.Part {
	level := &b.model.Levels[0]
	index, exists := b.partIndices[material]
	if !exists {
		index = len(level.Parts)
		b.partIndices[material] = index
		level.Parts = append(level.Parts, assets.Part{Material: material})
	}
	return &level.Parts[index]
}

func widen(v [3]float32) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

func narrow(v mgl64.Vec3) [3]float32 { return [3]float32{float32(v[0]), float32(v[1]), float32(v[2])} }

func hasDirection(v mgl64.Vec3) bool { return v.LenSqr() > 0 && v.LenSqr() < mgl64.InfPos }

func unitOrUp(v mgl64.Vec3) mgl64.Vec3 {
	if !hasDirection(v) {
		return mgl64.Vec3{0, 1, 0}
	}
	return v.Normalize()
}
