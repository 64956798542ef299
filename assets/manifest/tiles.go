package manifest

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Tiles holds the keys that [terrain] and [imagery] accept for a tile pyramid.
type Tiles struct {
	Source, Encoding, Scheme string
	// EncodingFactors is the red, green and blue factors and the base shift of a custom encoding, or nil.
	EncodingFactors []float64
	// Bounds is west, south, east and north, or nil.
	Bounds  []float64
	MaxZoom *int
}

// Tiles returns the section's keys for a tile pyramid. Source must not be empty.
func (t *Terrain) Tiles() Tiles {
	return Tiles{Source: t.Source[0], Encoding: t.Encoding, EncodingFactors: t.EncodingFactors, Scheme: t.Scheme, Bounds: t.Bounds, MaxZoom: t.MaxZoom}
}

// Tiles returns the section's keys for a tile pyramid.
func (i *Imagery) Tiles() Tiles {
	return Tiles{Source: i.Source, Scheme: i.Scheme, Bounds: i.Bounds, MaxZoom: i.MaxZoom}
}

var encodingNames = []string{"terrarium", "terrain-rgb", "gsi", "custom"}

const boundsAdvice = " must be west, south, east and north in degrees, such as [11, 47, 12, 48]"

func (t Tiles) validate(section string) error {
	switch b := t.Bounds; {
	case !slices.Contains(encodingNames, t.Encoding) && t.Encoding != "":
		return fmt.Errorf(`%s.encoding is %q; the value must be "%s"`, section, t.Encoding, strings.Join(encodingNames, `" or "`))
	case t.EncodingFactors != nil && t.Encoding != "" && t.Encoding != "custom":
		return fmt.Errorf(`%s.encoding is %q, but encoding_factors is for encoding = "custom"; remove one of the keys`, section, t.Encoding)
	case t.EncodingFactors != nil && !areValidFactors(t.EncodingFactors):
		return fmt.Errorf("%s.encoding_factors is %v; expected four finite numbers: the red, green and blue factors, not all 0, and the base shift", section, t.EncodingFactors)
	case t.Scheme != "" && t.Scheme != "xyz" && t.Scheme != "tms":
		return fmt.Errorf(`%s.scheme is %q; the value must be "xyz" or "tms"`, section, t.Scheme)
	case t.MaxZoom != nil && *t.MaxZoom < 0:
		return fmt.Errorf("%s.max_zoom is %d; the value must not be negative", section, *t.MaxZoom)
	case b != nil && (len(b) != 4 || !(-180 <= b[0] && b[0] < b[2] && b[2] <= 180 && -90 <= b[1] && b[1] < b[3] && b[3] <= 90)):
		return errors.New(section + ".bounds" + boundsAdvice)
	}
	return nil
}

func areValidFactors(factors []float64) bool {
	isNotFinite := func(value float64) bool { return math.IsNaN(value) || math.IsInf(value, 0) }
	return len(factors) == 4 && [3]float64(factors) != [3]float64{} && !slices.ContainsFunc(factors, isNotFinite)
}
