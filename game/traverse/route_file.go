package traverse

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/jsonoptions"
)

const (
	routeFormat   = 1
	maxRouteBytes = 128 * MaxTicks
)

// routeFile holds x, y, z, yaw and pitch for each tick.
type routeFile struct {
	Format int         `json:"overland_route"`
	Poses  [][]float64 `json:"poses"`
}

// UnmarshalJSONFrom matches member names in any letter case. json.MatchCaseInsensitiveNames also ignores
// underscores and dashes, so it would decode an unknown member such as "_poses".
func (f *routeFile) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != jsontext.KindBeginObject {
		return errors.ErrUnsupported // The default decoding reports the error.
	}
	_, err := decoder.ReadToken()
	for err == nil {
		var token jsontext.Token
		if token, err = decoder.ReadToken(); err != nil || token.Kind() == jsontext.KindEndObject {
			break
		}
		switch name := token.String(); {
		case strings.EqualFold(name, "overland_route"):
			err = json.UnmarshalDecode(decoder, &f.Format)
		case strings.EqualFold(name, "poses"):
			err = json.UnmarshalDecode(decoder, &f.Poses)
		default:
			err = decoder.SkipValue()
		}
	}
	return err
}

// Write saves the route as JSON.
func (r Route) Write(w io.Writer) error {
	file := routeFile{Format: routeFormat}
	for tick := range r.Len() {
		at := r.At(tick)
		file.Poses = append(file.Poses, []float64{at.Position[0], at.Position[1], at.Position[2], at.Yaw, at.Pitch})
	}
	return json.MarshalEncode(jsontext.NewEncoder(w, jsonoptions.Marshal), file)
}

// ReadRoute reads what [Route.Write] saved.
func ReadRoute(r io.Reader) (Route, error) {
	var file routeFile
	decoder := jsontext.NewDecoder(io.LimitReader(r, maxRouteBytes), jsonoptions.Unmarshal)
	if err := json.UnmarshalDecode(decoder, &file); err != nil {
		return Route{}, fmt.Errorf("the file is not a whole route: %w", err)
	}
	switch {
	case file.Format == 0:
		return Route{}, errors.New(`the file is not a route: the key "overland_route" is missing`)
	case file.Format != routeFormat:
		return Route{}, fmt.Errorf("the file is a route of format %d, and this version reads format %d", file.Format, routeFormat)
	case len(file.Poses) == 0 || len(file.Poses) > MaxTicks:
		return Route{}, fmt.Errorf("the route has %d poses; a route has 1 to %d", len(file.Poses), MaxTicks)
	}
	poses := make([]components.Transform, len(file.Poses))
	for tick, pose := range file.Poses {
		if len(pose) != 5 {
			return Route{}, fmt.Errorf("pose %d has %d numbers, not x, y, z, yaw and pitch", tick+1, len(pose))
		}
		poses[tick] = components.Transform{Position: [3]float64(pose), Yaw: pose[3], Pitch: pose[4]}
	}
	return Through(poses), nil
}
