package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"strings"

	schema "github.com/qmuntal/gltf"

	"github.com/overland-engine/overland/assets/internal/filetype"
)

// document is a parsed file and the bytes that it refers to. The library's own decoder and accessor
// readers trust declared sizes and indices, so only its schema is used.
type document struct {
	schema.Document
	// These shadow the schema's fields, so that data which is discarded cannot fail to parse.
	Animations []json.RawMessage `json:"animations"`
	Cameras    []json.RawMessage `json:"cameras"`

	path        string
	binaryChunk []byte
	// remainingBytes is the part of MaxBytes that is not yet used.
	remainingBytes     int64
	contents           map[reference]content
	bufferViewContents map[int]content
}

func parse(path string, data []byte) (*document, error) {
	doc := &document{
		path: path, remainingBytes: MaxBytes - int64(len(data)),
		contents: map[reference]content{}, bufferViewContents: map[int]content{},
	}
	if err := doc.unmarshal(data); err != nil {
		format := filetype.Describe(path, data)
		if format != "" && format != "a glTF model" && (format != "a JSON document" || errors.Is(err, errNoVersion)) {
			err = fmt.Errorf("the file is %s, not a glTF model; models must be glTF 2.0 (.gltf or .glb)", format)
		}
		return nil, inFile(path, err)
	}
	return doc, nil
}

var errNoVersion = errors.New("the file is not a glTF model: asset.version is missing")

func (d *document) unmarshal(text []byte) (err error) {
	if bytes.HasPrefix(text, []byte("glTF")) {
		if text, d.binaryChunk, err = splitGLB(text); err != nil {
			return err
		}
	}
	// Some exporters write a byte order mark, or pad with zeros in place of spaces.
	text = bytes.Trim(text, "\ufeff\x00 \t\r\n")
	if !bytes.HasPrefix(text, []byte("{")) {
		return fmt.Errorf("the file is not a glTF model: the content starts with %q, expected JSON or a GLB header", text[:min(len(text), 8)])
	}
	if objectCount := bytes.Count(text, []byte("{")); objectCount > MaxObjects {
		return fmt.Errorf("the file has %d JSON objects, and the limit is %d; split the model", objectCount, MaxObjects)
	}
	// The schema types require encoding/json v1: their UnmarshalJSON methods call it, and their struct
	// tags assume its semantics.
	err = json.Unmarshal(text, d)
	if _, isTypeError := errors.AsType[*json.UnmarshalTypeError](err); isTypeError {
		// glTF allows an integer to be written as 1.0 or 1e3.
		canonical := jsontext.Value(bytes.Clone(text))
		if canonical.Format(jsontext.CanonicalizeRawFloats(true)) == nil {
			err = json.Unmarshal(canonical, d)
		}
	}
	if err != nil {
		// A glTF 1.0 file does not match the schema, but its version is the better diagnosis.
		_ = json.Unmarshal(text, &struct{ Asset *schema.Asset }{&d.Asset})
	}
	switch version := d.Asset.Version; {
	case version != "" && !strings.HasPrefix(version, "2."):
		return fmt.Errorf("the file is a glTF model of version %.20q (asset.version), which is not supported; export the model as glTF 2.0", version)
	case err != nil:
		return fmt.Errorf("the JSON is truncated or is not valid glTF 2.0: %w", err)
	case version == "":
		return errNoVersion
	case d.Asset.MinVersion != "" && d.Asset.MinVersion != "2.0":
		return fmt.Errorf("asset.minVersion = %.20q is not supported; export the model as glTF 2.0", d.Asset.MinVersion)
	}
	return nil
}

// splitGLB returns the JSON chunk of a .glb, and its binary chunk if it has one.
func splitGLB(data []byte) (text, buffer []byte, err error) {
	const headerBytes, chunkHeaderBytes = 12, 8
	readUint32 := binary.LittleEndian.Uint32
	if len(data) < headerBytes {
		return nil, nil, fmt.Errorf("the GLB header is truncated: the file has %d of %d bytes", len(data), headerBytes)
	}
	if version := readUint32(data[4:]); version != 2 {
		return nil, nil, fmt.Errorf("the file is a binary glTF %d.0 model (GLB version %[1]d), which is not supported; export the model as glTF 2.0", version)
	}
	length := int64(readUint32(data[8:]))
	if length > int64(len(data)) {
		return nil, nil, fmt.Errorf("the GLB is truncated: the file has %d of %d bytes", len(data), length)
	}
	for rest := data[headerBytes:max(length, headerBytes)]; len(rest) >= chunkHeaderBytes && buffer == nil; {
		size, kind, body := int64(readUint32(rest)), string(rest[4:chunkHeaderBytes]), rest[chunkHeaderBytes:]
		switch {
		case size > int64(len(body)):
			return nil, nil, fmt.Errorf("the GLB is truncated: chunk %q has %d of %d bytes", kind, len(body), size)
		case kind == "JSON" && text == nil:
			text = body[:size]
		case kind == "BIN\x00":
			buffer = body[:size]
		}
		rest = body[size:]
	}
	return text, buffer, nil
}

// getElement returns array[index], or an error with the array's JSON name if that is out of range or null.
func getElement[T any](array []*T, index int, name string) (*T, error) {
	if index < 0 || index >= len(array) || array[index] == nil {
		return nil, fmt.Errorf("%s[%d] does not exist", name, index)
	}
	return array[index], nil
}
