package packformat

import (
	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/internal/jsonoptions"
)

// Header describes a pack and leads to everything in it.
type Header struct {
	Info assets.Info
	// These are the top pages of each layer's index. A layer that the world lacks has the zero hash.
	Terrain, Imagery, Cells, Models Hash `json:",omitzero"`
}

// Encode returns the header's whole file.
func (h *Header) Encode() ([]byte, error) {
	if err := h.Info.Validate(); err != nil {
		return nil, err
	}
	body, err := json.Marshal(h, jsonoptions.Marshal, jsontext.WithIndent(" "))
	if err != nil {
		return nil, err
	}
	_, data := Seal(KindHeader, body)
	return data, nil
}

// DecodeHeader reads the body of a header.
func DecodeHeader(body []byte) (*Header, error) {
	var h Header
	if json.Unmarshal(body, &h, jsonoptions.Unmarshal, json.MatchCaseInsensitiveNames(true)) != nil {
		return nil, ErrMalformed
	}
	if err := h.Info.Validate(); err != nil {
		return nil, err
	}
	return &h, nil
}
