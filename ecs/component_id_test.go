package ecs

import (
	"reflect"
	"testing"

	arche "github.com/mlange-42/arche/ecs"
)

func TestMakeComponentIDMatchesArche(t *testing.T) {
	idType := reflect.TypeFor[arche.ID]()
	if idType.NumField() != 1 || idType.Field(0).Type.Kind() != reflect.Uint8 {
		t.Fatalf("arche.ID has %d fields and %d bytes, expected one uint8", idType.NumField(), idType.Size())
	}
	world := arche.NewWorld()
	for index := range arche.MaskTotalBits {
		id := makeComponentID(uint8(index))
		if _, isRegistered := arche.ComponentInfo(&world, id); isRegistered {
			t.Fatalf("ID %v is registered after %d registrations", id, index)
		}
		if expected := arche.TypeID(&world, reflect.ArrayOf(index+1, reflect.TypeFor[byte]())); id != expected {
			t.Fatalf("makeComponentID(%d) = %v, expected %v", index, id, expected)
		}
	}
	world.Reset()
	if typeCount := len(arche.ComponentIDs(&world)); typeCount != arche.MaskTotalBits {
		t.Errorf("type count after Reset = %d, expected %d", typeCount, arche.MaskTotalBits)
	}
}
