package meshopt_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets/gltf/internal/meshopt"
)

// The streams in testdata are meshoptimizer 1.3's encodings of makeVertices and makeIndices.
var fixtureLayouts = map[string]meshopt.Layout{
	"attributes0.bin": {Mode: "ATTRIBUTES", ByteStride: 20, Count: vertexCount},
	"attributes1.bin": {Mode: "ATTRIBUTES", ByteStride: 20, Count: vertexCount},
	"triangles.bin":   {Mode: "TRIANGLES", ByteStride: 2, Count: len(makeIndices())},
	"indices.bin":     {Mode: "INDICES", ByteStride: 4, Count: len(makeIndices())},
}

// vertexCount spans two blocks, and is not a multiple of the group size.
const vertexCount = 275

func encodeValues(values ...any) (data []byte) {
	for _, value := range values {
		data, _ = binary.Append(data, binary.LittleEndian, value) // Every value has a fixed size.
	}
	return data
}

// makeVertices returns elements whose channels suit each delta mode and bit count.
func makeVertices() (data []byte) {
	for i := range uint32(vertexCount) {
		noise := i * i * i * 2654435761 >> 24
		data = append(data, encodeValues(
			[]uint8{7, uint8(i / 9), uint8(i * 5), uint8(noise)},
			[]uint16{uint16(i * 129), uint16(65000 - i*131)},
			0x5a5a5a5a^noise<<13,
			[]uint8{uint8(i), uint8(i / 40), uint8(i / 64 * noise), uint8(noise % 3)},
			uint32(42))...)
	}
	return data
}

// makeIndices returns a strip, a grid, scattered triangles, and a second mesh that restarts at vertex 0.
func makeIndices() (indices []uint32) {
	for i := range uint32(20) {
		indices = append(indices, i+i%2, i+1-i%2, i+2)
	}
	indices = append(indices, 22, 23, 24, 25, 20, 23, 26, 27, 21, 28, 500, 22, 25, 20, 18)
	for i := range uint32(24) {
		first := 100 + i/6*7 + i%6
		indices = append(indices, first, first+7, first+1, first+1, first+7, first+8)
	}
	for i := range uint32(12) {
		indices = append(indices, 900, 1000-i, 999-i)
	}
	for i := range uint32(12) {
		indices = append(indices, 800, 2000+i, 2001+i)
	}
	for i := range uint32(12) {
		indices = append(indices, i*7919%60000, i*104729%60000+1, i*31+2)
	}
	return append(indices, 0, 1, 2, 2, 1, 3, 2, 3, 0)
}

func readFixture(t testing.TB, name string) []byte {
	t.Helper()
	stream, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return stream
}

func decode(t *testing.T, stream []byte, layout meshopt.Layout) []byte {
	t.Helper()
	data, err := meshopt.Decode(stream, layout, layout.Count*layout.ByteStride)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestDecodeAttributesAndIndices(t *testing.T) {
	for name, expected := range map[string][]byte{
		"attributes0.bin": makeVertices(), "attributes1.bin": makeVertices(), "indices.bin": encodeValues(makeIndices()),
	} {
		if actual := decode(t, readFixture(t, name), fixtureLayouts[name]); !bytes.Equal(actual, expected) {
			t.Errorf("%s decodes to %x, expected %x", name, actual, expected)
		}
	}
}

func TestDecodeTriangles(t *testing.T) {
	data := decode(t, readFixture(t, "triangles.bin"), fixtureLayouts["triangles.bin"])
	for expected := range slices.Chunk(makeIndices(), 3) {
		// The encoder may rotate a triangle.
		rotations := encodeValues(uint16(expected[0]), uint16(expected[1]), uint16(expected[2]), uint16(expected[0]), uint16(expected[1]))
		if !bytes.Contains(rotations, data[:6]) {
			t.Fatalf("triangle = %x, expected a rotation of %v", data[:6], expected)
		}
		data = data[6:]
	}
}

// encodeElement returns a version 1 stream of one element, which is its baseline.
func encodeElement(element []byte) []byte {
	channelCount := len(element) / 4
	return slices.Concat([]byte{0xa1}, bytes.Repeat([]byte{0xaa}, channelCount), make([]byte, 24-len(element)-channelCount), element, make([]byte, channelCount))
}

func TestFilters(t *testing.T) {
	for _, test := range []struct {
		filter          string
		input, expected any
	}{
		// (3, -4, 0) / 5 and (1, -2, -2) / 3
		{"OCTAHEDRAL", []int8{3, -4, 7, -9}, []int8{76, -102, 0, -9}},
		{"OCTAHEDRAL", []int16{153, -204, 255, 5}, []int16{10922, -21845, -21845, 5}},
		// The omitted component has index 2, and 1447 / 2047 / √2 is 0.49985.
		{"QUATERNION", []int16{1447, 0, -1447, 2046}, []int16{0, -16378, 23177, 16378}},
		{"EXPONENTIAL", []uint32{0xfe_000005, 0x03_fffffd}, []float32{1.25, -24}},
		// With 4 bits: R = 8 + 3 + 2, G = 8 - 2, B = 8 - 3 + 2 and A = 0b1011, times 17.
		{"COLOR", []uint8{8, 3, 0xfe, 0b1101}, []uint8{221, 102, 119, 187}},
		{"COLOR", []uint16{40000, 100, 200, math.MaxUint16}, []uint16{39900, 40200, 39700, math.MaxUint16}},
	} {
		element := encodeValues(test.input)
		actual := decode(t, encodeElement(element), meshopt.Layout{Mode: "ATTRIBUTES", Filter: test.filter, ByteStride: len(element), Count: 1})
		if !bytes.Equal(actual, encodeValues(test.expected)) {
			t.Errorf("%s of %v = %x, expected %v", test.filter, test.input, actual, test.expected)
		}
	}
}

func TestInvalidInputNamesTheCause(t *testing.T) {
	valid := encodeElement(make([]byte, 4))
	attributes := meshopt.Layout{Mode: "ATTRIBUTES", ByteStride: 4, Count: 1}
	triangle := meshopt.Layout{Mode: "TRIANGLES", ByteStride: 2, Count: 3}
	for cause, test := range map[string]struct {
		stream []byte
		layout meshopt.Layout
	}{
		`mode = "STRIPS"`:       {valid, meshopt.Layout{Mode: "STRIPS"}},
		"byteStride = 0":        {valid, meshopt.Layout{Mode: "ATTRIBUTES"}},
		"byteStride = 3":        {valid, meshopt.Layout{Mode: "INDICES", ByteStride: 3}},
		"count = 4":             {valid, meshopt.Layout{Mode: "TRIANGLES", ByteStride: 2, Count: 4}},
		"count = -1":            {valid, meshopt.Layout{Mode: "INDICES", ByteStride: 2, Count: -1}},
		`filter = "QUATERNION"`: {valid, meshopt.Layout{Mode: "ATTRIBUTES", ByteStride: 4, Count: 1, Filter: "QUATERNION"}},
		"truncated":             {valid, meshopt.Layout{Mode: "ATTRIBUTES", ByteStride: 4, Count: 1 << 28}},
		"header byte = 0xa2":    {[]byte{0xa2}, attributes},
		"unknown mode 0x03":     {append(slices.Clone(valid[:len(valid)-1]), 3), attributes},
		"1 unused bytes":        {slices.Insert(slices.Clone(valid), 2, 0), attributes},
		"empty FIFO entry":      {append([]byte{0xe1, 0x00}, make([]byte, 16)...), triangle},
	} {
		_, err := meshopt.Decode(test.stream, test.layout, test.layout.Count*test.layout.ByteStride)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("error = %v, expected %q", err, cause)
		}
	}
}

func TestTruncatedStreamFailsAndCorruptStreamNeverPanics(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, layout := range fixtureLayouts {
		stream, byteLength := readFixture(t, name), layout.Count*layout.ByteStride
		for length := range len(stream) {
			if _, err := meshopt.Decode(stream[:length], layout, byteLength); err == nil {
				t.Fatalf("%s decodes from %d of %d bytes", name, length, len(stream))
			}
			corrupt := slices.Clone(stream)
			corrupt[length] = byte(random.Uint32())
			if data, err := meshopt.Decode(corrupt, layout, byteLength); err == nil && len(data) != byteLength {
				t.Fatalf("%s decodes to %d bytes, expected %d", name, len(data), byteLength)
			}
		}
	}
}
