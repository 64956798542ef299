package jsonoptions_test

import (
	"encoding/json/v2"
	"reflect"
	"testing"

	"github.com/overland-engine/overland/internal/jsonoptions"
)

func TestMarshalEncoding(t *testing.T) {
	value := map[string]any{"e": []int(nil), "d": map[string]int(nil), "c": "<&>\u2028", "b": "\xff", "a": []int{}, "\xfe": 1, "\xff": 1}
	const expected = `{"a":[],"b":"` + "\ufffd" + `","c":"\u003c\u0026\u003e\u2028","d":null,"e":null,` + "\"\ufffd\":1,\"\ufffd\":1}"
	if data, err := json.Marshal(value, jsonoptions.Marshal); err != nil || string(data) != expected {
		t.Errorf("Marshal = %s, %v; expected %s", data, err, expected)
	}
}

func TestUnmarshalAcceptsDuplicateNamesAndInvalidUTF8(t *testing.T) {
	const text = `{"zoom": "1", "zoom": 2, "crs": {"a": 1}, "crs": {"b": "x", "b": [true]}, "name": "Z` + "\xfc" + `rich"}`
	expected := map[string]any{"zoom": 2.0, "crs": map[string]any{"b": []any{true}}, "name": "Z\ufffdrich"}
	var actual map[string]any
	if err := json.Unmarshal([]byte(text), &actual, jsonoptions.Unmarshal); err != nil || !reflect.DeepEqual(actual, expected) {
		t.Errorf("Unmarshal = %v, %v; expected %v", actual, err, expected)
	}
}
