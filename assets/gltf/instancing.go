package gltf

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"
	schema "github.com/qmuntal/gltf"
)

// instanceSet is a node's EXT_mesh_gpu_instancing data. A node without that has one identity instance.
type instanceSet struct {
	count int
	// attributes has the translations, rotations and scales. Each may be nil.
	attributes [3]*accessor
}

func (b *builder) readInstances(node *schema.Node) (instanceSet, error) {
	instances := instanceSet{count: 1}
	var extension struct{ Attributes map[string]int }
	if _, err := decodeExtension(node.Extensions, instancingExtension, &extension); err != nil || len(extension.Attributes) == 0 {
		return instances, err
	}
	// Application-specific attributes give the count too, and may be the only ones.
	instances.count = 0
	for _, index := range extension.Attributes {
		if declared, err := getElement(b.doc.Accessors, index, "accessors"); err == nil {
			instances.count = max(instances.count, declared.Count)
		}
	}
	types := [3]schema.AccessorType{schema.AccessorVec3, schema.AccessorVec4, schema.AccessorVec3}
	for i, name := range [3]string{"TRANSLATION", "ROTATION", "SCALE"} {
		var err error
		if instances.attributes[i], err = b.readOptionalAccessor(extension.Attributes, name, instances.count, types[i]); err != nil {
			return instances, fmt.Errorf("%s: %w", instancingExtension, err)
		}
	}
	return instances, nil
}

// getTransform returns the transform of an instance relative to its node.
func (s *instanceSet) getTransform(index int) mgl64.Mat4 {
	values := [3]mgl64.Vec4{{}, {0, 0, 0, 1}, {1, 1, 1}}
	for i, attribute := range s.attributes {
		if attribute != nil {
			values[i] = attribute.getVector(index)
		}
	}
	return composeTransform(values[0].Vec3(), values[1], values[2].Vec3())
}
