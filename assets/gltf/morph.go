package gltf

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"
	schema "github.com/qmuntal/gltf"
)

// morphedAttribute is a vertex attribute and the morph targets that displace it.
type morphedAttribute struct {
	// base is nil if the primitive lacks the attribute.
	base    *accessor
	targets []morphTarget
}

type morphTarget struct {
	deltas *accessor
	weight float64
}

// readMorphedAttribute reads the attribute called name, and its targets that have a nonzero weight.
func (b *builder) readMorphedAttribute(primitive *schema.Primitive, weights []float64, name string, minCount int, types ...schema.AccessorType) (morphedAttribute, error) {
	base, err := b.readOptionalAccessor(primitive.Attributes, name, minCount, types...)
	if base == nil {
		return morphedAttribute{}, err
	}
	attribute := morphedAttribute{base: base}
	for i, target := range primitive.Targets[:min(len(primitive.Targets), len(weights))] {
		if weights[i] == 0 {
			continue
		}
		deltas, err := b.readOptionalAccessor(target, name, base.Count, types...)
		if err != nil {
			return attribute, fmt.Errorf("targets[%d].%w", i, err)
		}
		if deltas != nil {
			attribute.targets = append(attribute.targets, morphTarget{deltas, weights[i]})
		}
	}
	return attribute, nil
}

// evaluate returns the attribute of a vertex. Components that the base lacks are those of (0, 0, 0, 1).
func (a *morphedAttribute) evaluate(vertex int) mgl64.Vec4 {
	value := mgl64.Vec4{3: 1}
	if a.base != nil {
		a.base.readElement(vertex, value[:])
	}
	for _, target := range a.targets {
		value = value.Add(target.deltas.getVector(vertex).Mul(target.weight))
	}
	return value
}

// getMorphWeights returns the default weights of the mesh that node instantiates.
func getMorphWeights(node *schema.Node, mesh *schema.Mesh) []float64 {
	if len(node.Weights) > 0 {
		return node.Weights
	}
	return mesh.Weights
}
