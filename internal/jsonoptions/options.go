// Package jsonoptions holds the encoding/json/v2 options for stored files and for the command's output.
// Both are released formats, which differ from that package's defaults.
package jsonoptions

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
)

// Marshal gives the same bytes for equal values, so its output can be hashed. Map keys are sorted, nil
// slices and maps are null, and HTML characters are escaped. Invalid UTF-8, which file names and HTTP
// headers may contain, becomes U+FFFD, even if that makes two map keys equal.
var Marshal = json.JoinOptions(
	json.Deterministic(true),
	json.FormatNilSliceAsNull(true),
	json.FormatNilMapAsNull(true),
	jsontext.EscapeForHTML(true),
	jsontext.EscapeForJS(true),
	jsontext.AllowInvalidUTF8(true),
	jsontext.AllowDuplicateNames(true),
)

// Unmarshal accepts what other tools write: invalid UTF-8 becomes U+FFFD, and the last of several
// members with the same name takes precedence.
var Unmarshal = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true),
	jsontext.AllowDuplicateNames(true),
	json.WithUnmarshalers(json.UnmarshalFromFunc(resetInterfaceValue)),
)

// resetInterfaceValue clears value and defers to the default decoding. Without it a duplicate member
// is decoded into the type of the previous one, which fails for {"zoom": "1", "zoom": 1}.
func resetInterfaceValue(_ *jsontext.Decoder, value *any) error {
	*value = nil
	return errors.ErrUnsupported
}
