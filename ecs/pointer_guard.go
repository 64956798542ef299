package ecs

import (
	"fmt"
	"reflect"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
)

// pointerGuard rejects component types that contain pointers. arche assigns component IDs sequentially
// from 0 and never reuses one, so the guard only has to probe the first ID that it has not checked.
type pointerGuard struct {
	checkedTypeCount int
}

// checkNewTypes panics, naming the field, if a component type that was registered in world since the
// last call contains a pointer. With no new type it is one lookup and allocates nothing.
func (g *pointerGuard) checkNewTypes(world *World) {
	for ; g.checkedTypeCount < arche.MaskTotalBits; g.checkedTypeCount++ {
		info, isRegistered := arche.ComponentInfo(world, makeComponentID(uint8(g.checkedTypeCount)))
		if !isRegistered {
			return
		}
		if fieldPath, fieldType := findPointerField(info.Type, info.Type.String()); fieldType != nil {
			panic(fmt.Sprintf("ecs: %s has type %s, and arche corrupts components that hold pointers: "+
				"keep the value in an ecs.Table and put the Handle in the component", fieldPath, fieldType))
		}
	}
}

// makeComponentID returns the ID of the component type with the given registration index. arche.ID is
// a struct with one unexported uint8, and arche's only list of IDs, ComponentIDs, allocates.
// TestMakeComponentIDMatchesArche verifies the layout and the numbering.
func makeComponentID(index uint8) arche.ID {
	return *(*arche.ID)(unsafe.Pointer(&index))
}

// findPointerField returns the path and type of the first field of valueType that is or contains a
// pointer, or a nil type if there is none. path is the prefix of the returned path.
func findPointerField(valueType reflect.Type, path string) (string, reflect.Type) {
	switch valueType.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.String, reflect.Slice, reflect.Map,
		reflect.Interface, reflect.Func, reflect.Chan:
		return path, valueType
	case reflect.Array:
		return findPointerField(valueType.Elem(), path+"[]")
	case reflect.Struct:
		for field := range valueType.Fields() {
			if fieldPath, fieldType := findPointerField(field.Type, path+"."+field.Name); fieldType != nil {
				return fieldPath, fieldType
			}
		}
	}
	return "", nil
}
