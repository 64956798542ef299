package manifest

import (
	"fmt"
	"reflect"
	"strings"
)

// describeUnknown says what is wrong with a key that no field takes.
func describeUnknown(key []string) string {
	name := strings.Join(key, ".")
	section, depth := follow(key)
	if section.Kind() != reflect.Struct {
		return fmt.Sprintf("unknown key %q", name)
	}
	var known []string
	for field := range section.Fields() {
		known = append(known, field.Tag.Get("toml"))
	}
	place := "a manifest"
	if depth > 0 {
		place = "[" + key[0] + "]"
	}
	return fmt.Sprintf("unknown key %q; %s takes %s", name, place, strings.Join(known, ", "))
}

// describeWrongType says what a key's value should be, in place of the decoder's Go types.
func describeWrongType(key []string, cause string) string {
	wanted, depth := follow(key)
	if depth == 0 {
		return cause
	}
	name := strings.Join(key[:depth], ".")
	if wanted == reflect.TypeFor[Files]() {
		return name + " must be text in quotes, or a list of such"
	}
	if strings.HasSuffix(name, ".bounds") {
		return name + boundsAdvice
	}
	switch wanted.Kind() {
	case reflect.Int:
		return name + " must be a whole number, with no quotes"
	case reflect.Struct:
		return fmt.Sprintf("%s must be a section, headed [%s]", name, name)
	case reflect.Float64:
		return name + " must be a number, with no quotes"
	case reflect.Bool:
		return name + " must be true or false, with no quotes"
	case reflect.Slice:
		return name + " must be two numbers, such as [0, 600]"
	}
	if strings.HasSuffix(name, ".source") && strings.Contains(cause, "array") {
		return name + " must be one file; only the terrain takes a list, and gdal_merge.py joins images"
	}
	return name + " must be text in quotes"
}

// follow returns the type of the deepest known field on the way to a key, and how many of the key's
// parts lead to it.
func follow(key []string) (found reflect.Type, depth int) {
	found = reflect.TypeFor[Manifest]()
	for depth < len(key) && found.Kind() == reflect.Struct {
		next := fieldType(found, key[depth])
		if next == nil {
			break
		}
		found, depth = next, depth+1
	}
	return found, depth
}

func fieldType(section reflect.Type, key string) reflect.Type {
	for field := range section.Fields() {
		if !strings.EqualFold(field.Tag.Get("toml"), key) {
			continue
		}
		if field.Type.Kind() == reflect.Pointer {
			return field.Type.Elem()
		}
		return field.Type
	}
	return nil
}
