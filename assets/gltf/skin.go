package gltf

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"
	schema "github.com/qmuntal/gltf"
)

// skin is a skeleton in its static pose.
type skin struct {
	// jointMatrices has each joint's global transform times its inverse bind matrix.
	jointMatrices []mgl64.Mat4
	// isMirrored reports that front faces are clockwise, which the skeleton root's transform decides.
	isMirrored bool
}

func (b *builder) readSkin(index int) (*skin, error) {
	if cached := b.skins[index]; cached != nil {
		return cached, nil
	}
	declared, err := getElement(b.doc.Skins, index, "skins")
	if err != nil {
		return nil, err
	}
	if b.skins[index], err = b.evaluateSkin(declared); err != nil {
		return nil, fmt.Errorf("skins[%d]: %w", index, err)
	}
	return b.skins[index], nil
}

func (b *builder) evaluateSkin(declared *schema.Skin) (*skin, error) {
	if len(declared.Joints) == 0 || len(declared.Joints) > MaxObjects-b.jointCount {
		return nil, fmt.Errorf("joints has %d elements, expected at least 1, and at most %d in all skins", len(declared.Joints), MaxObjects)
	}
	b.jointCount += len(declared.Joints)
	var inverseBindMatrices *accessor
	if declared.InverseBindMatrices != nil {
		var err error
		if inverseBindMatrices, err = b.readAccessor("inverseBindMatrices", *declared.InverseBindMatrices, len(declared.Joints), schema.AccessorMat4); err != nil {
			return nil, err
		}
	}
	nodes := b.scene.nodes
	isInHierarchy := func(node int) bool { return node >= 0 && node < len(nodes) && nodes[node].depth > 0 }
	result := &skin{jointMatrices: make([]mgl64.Mat4, len(declared.Joints))}
	root := declared.Joints[0]
	for i, joint := range declared.Joints {
		if !isInHierarchy(joint) {
			return nil, fmt.Errorf("joints[%d] = %d is not a node of a tree", i, joint)
		}
		inverseBindMatrix := mgl64.Ident4()
		if inverseBindMatrices != nil {
			inverseBindMatrices.readElement(i, inverseBindMatrix[:])
		}
		result.jointMatrices[i] = nodes[joint].globalTransform.Mul4(inverseBindMatrix)
		if err := b.chargeDeformations(1, nodes[joint].depth); err != nil {
			return nil, err
		}
		root = b.scene.findCommonAncestor(root, joint)
	}
	if declared.Skeleton != nil && isInHierarchy(*declared.Skeleton) {
		root = *declared.Skeleton
	}
	result.isMirrored = root >= 0 && isMirrored(nodes[root].globalTransform)
	return result, nil
}

// findCommonAncestor returns the lowest common ancestor of two nodes, or -1 if there is none.
func (s *scene) findCommonAncestor(first, second int) int {
	for first != second && min(first, second) >= 0 {
		if s.nodes[first].depth > s.nodes[second].depth {
			first = s.nodes[first].parent
		} else {
			second = s.nodes[second].parent
		}
	}
	return min(first, second)
}

// influenceSet is one pair of JOINTS_n and WEIGHTS_n attributes.
type influenceSet struct{ joints, weights *accessor }

func hasInfluences(primitive *schema.Primitive, set int) bool {
	_, hasJoints := primitive.Attributes[fmt.Sprint("JOINTS_", set)]
	_, hasWeights := primitive.Attributes[fmt.Sprint("WEIGHTS_", set)]
	return hasJoints && hasWeights
}

func (b *builder) readInfluences(primitive *schema.Primitive, vertexCount int) (sets []influenceSet, err error) {
	for n := 0; err == nil && hasInfluences(primitive, n); n++ {
		var set influenceSet
		if set.joints, err = b.readOptionalAccessor(primitive.Attributes, fmt.Sprint("JOINTS_", n), vertexCount, schema.AccessorVec4); err == nil {
			set.weights, err = b.readOptionalAccessor(primitive.Attributes, fmt.Sprint("WEIGHTS_", n), vertexCount, schema.AccessorVec4)
		}
		sets = append(sets, set)
	}
	return sets, err
}

// blendJoints returns the skinning matrix of a vertex. The weights are normalized. A vertex whose weights
// are all zero, which is invalid, follows the skin's first joint.
func (s *skin) blendJoints(sets []influenceSet, vertex int) (matrix mgl64.Mat4, err error) {
	totalWeight := 0.0
	for n, set := range sets {
		joints := set.joints.getVector(vertex)
		for i, weight := range set.weights.getVector(vertex) {
			if weight == 0 {
				continue
			}
			joint, err := toIndex(joints[i], len(s.jointMatrices))
			if err != nil {
				return matrix, fmt.Errorf("JOINTS_%d of vertex %d: joint %w", n, vertex, err)
			}
			matrix = matrix.Add(s.jointMatrices[joint].Mul(weight))
			totalWeight += weight
		}
	}
	if totalWeight == 0 {
		return s.jointMatrices[0], nil
	}
	return matrix.Mul(1 / totalWeight), nil
}
