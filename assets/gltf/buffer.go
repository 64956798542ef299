package gltf

import (
	"fmt"

	schema "github.com/qmuntal/gltf"

	"github.com/overland-engine/overland/assets/gltf/internal/meshopt"
)

// bufferRange is the bytes that a buffer view or its meshopt extension selects.
type bufferRange struct {
	Buffer     int `json:"buffer"`
	ByteOffset int `json:"byteOffset"`
	ByteLength int `json:"byteLength"`
}

// readBufferView returns the bytes of a buffer view, decompressed, and its byteStride.
func (d *document) readBufferView(index int) (data []byte, stride int, err error) {
	view, err := getElement(d.BufferViews, index, "bufferViews")
	if err != nil {
		return nil, 0, err
	}
	result, isCached := d.bufferViewContents[index]
	if !isCached {
		result.data, result.err = d.decodeBufferView(view)
		d.bufferViewContents[index] = result
	}
	if result.err != nil {
		return nil, 0, fmt.Errorf("bufferViews[%d]: %w", index, result.err)
	}
	return result.data, view.ByteStride, nil
}

func (d *document) decodeBufferView(view *schema.BufferView) ([]byte, error) {
	var compressed struct {
		bufferRange
		meshopt.Layout
	}
	name := selectMeshoptExtension(view.Extensions)
	isCompressed, err := decodeExtension(view.Extensions, name, &compressed)
	switch {
	case err != nil:
		return nil, err
	case !isCompressed:
		return d.readRange(bufferRange{view.Buffer, view.ByteOffset, view.ByteLength})
	case view.ByteLength < 0 || int64(view.ByteLength) > d.remainingBytes:
		return nil, fmt.Errorf("byteLength = %d takes the decompressed model over the limit of %d MiB", view.ByteLength, MaxBytes>>20)
	}
	d.remainingBytes -= int64(view.ByteLength)
	data, err := d.readRange(compressed.bufferRange)
	if err == nil {
		data, err = meshopt.Decode(data, compressed.Layout, view.ByteLength)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}

func selectMeshoptExtension(extensions schema.Extensions) string {
	if extensions[extMeshoptExtension] != nil {
		return extMeshoptExtension
	}
	return khrMeshoptExtension
}

// isFallbackBuffer reports whether buffer only holds the uncompressed copy of meshopt buffer views.
func isFallbackBuffer(buffer *schema.Buffer) bool {
	var extension struct{ Fallback bool }
	_, err := decodeExtension(buffer.Extensions, selectMeshoptExtension(buffer.Extensions), &extension)
	return err == nil && extension.Fallback
}

func (d *document) readRange(r bufferRange) ([]byte, error) {
	data, err := d.readBuffer(r.Buffer)
	if err != nil {
		return nil, err
	}
	if r.ByteOffset < 0 || r.ByteLength < 0 || r.ByteLength > len(data)-r.ByteOffset {
		return nil, fmt.Errorf("byteOffset = %d and byteLength = %d are outside the %d bytes of buffers[%d]", r.ByteOffset, r.ByteLength, len(data), r.Buffer)
	}
	return data[r.ByteOffset:][:r.ByteLength], nil
}

func (d *document) readBuffer(index int) ([]byte, error) {
	buffer, err := getElement(d.Buffers, index, "buffers")
	if err != nil {
		return nil, err
	}
	name, data := fmt.Sprint(index), d.binaryChunk
	if buffer.URI != "" {
		ref := reference{uri: buffer.URI}
		name = ref.name(index)
		if data, err = d.content(ref); err != nil {
			// Not wrapped: a model with a missing buffer is invalid, not absent.
			return nil, fmt.Errorf("buffer %s: %s", name, err.Error())
		}
	} else if index != 0 || data == nil {
		return nil, fmt.Errorf("buffers[%d] has no uri and is not the binary chunk of a GLB", index)
	}
	if buffer.ByteLength < 0 || buffer.ByteLength > len(data) {
		return nil, fmt.Errorf("buffer %s is truncated: byteLength = %d, but the data has %d bytes", name, buffer.ByteLength, len(data))
	}
	return data[:buffer.ByteLength], nil
}
