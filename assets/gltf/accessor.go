package gltf

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	schema "github.com/qmuntal/gltf"
)

// accessor reads elements in place, so a declared count allocates nothing.
type accessor struct {
	*schema.Accessor
	// data is nil if the elements are all zero.
	data   []byte
	stride int
	// componentCount is cached because the schema builds a map for each query.
	componentCount int
	// sparse holds the bytes of the elements that are replaced.
	sparse map[int][]byte
}

// readAccessor returns the accessor at index, after checking that it is within its buffers, has one of
// types, and has at least minCount elements. Errors start with field, the property that holds index.
func (b *builder) readAccessor(field string, index, minCount int, types ...schema.AccessorType) (*accessor, error) {
	declared, err := getElement(b.doc.Accessors, index, "accessors")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", field, err)
	}
	a := b.accessors[index]
	switch {
	case !slices.Contains(types, declared.Type):
		err = fmt.Errorf("type = %v, expected %v", declared.Type, types[0])
	case declared.Count < minCount:
		err = fmt.Errorf("count = %d, expected at least %d", declared.Count, minCount)
	case a == nil:
		a, err = b.doc.readDenseAccessor(declared)
		if err == nil && declared.Sparse != nil {
			err = b.addSparseValues(a)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: accessors[%d]: %w", field, index, err)
	}
	b.accessors[index] = a
	return a, nil
}

// readOptionalAccessor is [builder.readAccessor] for indices[name]. It returns nil if there is no such key.
func (b *builder) readOptionalAccessor(indices map[string]int, name string, minCount int, types ...schema.AccessorType) (*accessor, error) {
	index, isPresent := indices[name]
	if !isPresent {
		return nil, nil
	}
	return b.readAccessor(name, index, minCount, types...)
}

func (d *document) readDenseAccessor(declared *schema.Accessor) (*accessor, error) {
	if declared.Count < 0 || declared.Count > math.MaxInt32 {
		return nil, fmt.Errorf("count = %d, expected 0 to %d", declared.Count, math.MaxInt32)
	}
	componentCount := declared.Type.Components()
	if declared.BufferView == nil {
		return &accessor{Accessor: declared, componentCount: componentCount}, nil
	}
	data, stride, err := d.readBufferView(*declared.BufferView)
	if err != nil {
		return nil, err
	}
	size := declared.ComponentType.ByteSize() * componentCount
	if stride == 0 {
		stride = size
	}
	available := len(data) - declared.ByteOffset
	switch {
	case stride < size:
		return nil, fmt.Errorf("bufferViews[%d].byteStride = %d, expected at least the element size of %d", *declared.BufferView, stride, size)
	case declared.ByteOffset < 0 || available < 0 || declared.Count > 0 && (available < size || declared.Count-1 > (available-size)/stride):
		return nil, fmt.Errorf("byteOffset = %d and count = %d are outside the %d bytes of bufferViews[%d]", declared.ByteOffset, declared.Count, len(data), *declared.BufferView)
	}
	return &accessor{Accessor: declared, data: data[declared.ByteOffset:], stride: stride, componentCount: componentCount}, nil
}

func (b *builder) addSparseValues(a *accessor) error {
	sparse := a.Sparse
	if sparse.Count > MaxTriangles-b.sparseValueCount {
		return fmt.Errorf("sparse.count = %d takes the model over the limit of %d sparse values", sparse.Count, MaxTriangles)
	}
	indices, err := b.doc.readDenseAccessor(&schema.Accessor{
		BufferView: &sparse.Indices.BufferView, ByteOffset: sparse.Indices.ByteOffset,
		ComponentType: sparse.Indices.ComponentType, Type: schema.AccessorScalar, Count: sparse.Count,
	})
	if err != nil {
		return fmt.Errorf("sparse.indices: %w", err)
	}
	values, err := b.doc.readDenseAccessor(&schema.Accessor{
		BufferView: &sparse.Values.BufferView, ByteOffset: sparse.Values.ByteOffset,
		ComponentType: a.ComponentType, Type: a.Type, Count: sparse.Count,
	})
	if err != nil {
		return fmt.Errorf("sparse.values: %w", err)
	}
	b.sparseValueCount += sparse.Count
	a.sparse = make(map[int][]byte, sparse.Count)
	for i := range sparse.Count {
		index, err := toIndex(indices.getVector(i)[0], a.Count)
		if err != nil {
			return fmt.Errorf("sparse.indices[%d]: %w", i, err)
		}
		a.sparse[index] = values.data[i*values.stride:]
	}
	return nil
}

// toIndex converts value to an index into count elements.
func toIndex(value float64, count int) (int, error) {
	if value >= 0 && value < float64(count) && value == math.Trunc(value) {
		return int(value), nil
	}
	return 0, fmt.Errorf("index %.10g is out of range for %d elements", value, count)
}

// getVector returns an element of up to four components. The missing ones are zero.
func (a *accessor) getVector(index int) (vector mgl64.Vec4) {
	a.readElement(index, vector[:])
	return vector
}

// readElement overwrites the leading values of components with those of an element.
func (a *accessor) readElement(index int, components []float64) {
	components = components[:min(a.componentCount, len(components))]
	data, isReplaced := a.sparse[index]
	if !isReplaced {
		if a.data == nil {
			clear(components)
			return
		}
		data = a.data[index*a.stride:]
	}
	for c := range components {
		components[c] = a.decodeComponent(data, c)
	}
}

func (a *accessor) decodeComponent(data []byte, c int) float64 {
	var value, maxValue float64
	switch a.ComponentType {
	case schema.ComponentByte:
		value, maxValue = float64(int8(data[c])), math.MaxInt8
	case schema.ComponentUbyte:
		value, maxValue = float64(data[c]), math.MaxUint8
	case schema.ComponentShort:
		value, maxValue = float64(int16(binary.LittleEndian.Uint16(data[2*c:]))), math.MaxInt16
	case schema.ComponentUshort:
		value, maxValue = float64(binary.LittleEndian.Uint16(data[2*c:])), math.MaxUint16
	case schema.ComponentUint:
		return float64(binary.LittleEndian.Uint32(data[4*c:]))
	default:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*c:])))
	}
	if a.Normalized {
		return max(value/maxValue, -1)
	}
	return value
}
