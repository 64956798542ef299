package adt

import (
	"io"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow/internal/chunked"
)

// MaxPlacements is the most WMO placements in one tile.
const MaxPlacements = 1 << 14

// Placement is one use of a WMO.
type Placement struct {
	// UniqueID is the same in every tile that lists the placement.
	UniqueID uint32
	Path     string
	// Transform applies to a model whose axes are those of package wmo.
	assets.Transform
	// Bounds is the box in the world that the map recorded for it.
	Bounds assets.Box
}

type placementRecord struct {
	Name, UniqueID             uint32
	Position, Angles, Min, Max [3]float32
	_                          [4]uint16
}

// readPlacements takes a function that says where among the names each numbered one starts.
func readPlacements(list, names *io.SectionReader, nameOffset func(number uint32) (uint32, bool)) ([]Placement, error) {
	records, err := chunked.Records[placementRecord](list)
	if err != nil {
		return nil, err
	}
	if len(records) > MaxPlacements {
		return nil, chunked.Damaged("the file places %d WMOs, and the limit is %d", len(records), MaxPlacements)
	}
	text, err := chunked.Records[byte](names)
	if err != nil {
		return nil, err
	}
	placements := make([]Placement, len(records))
	for i, r := range records {
		offset, known := nameOffset(r.Name)
		path, err := chunked.Path(text, offset)
		if err != nil {
			return nil, err
		}
		if !known || strings.TrimSpace(path) == "" {
			return nil, chunked.Damaged("placement %d names no WMO", r.UniqueID)
		}
		for _, vector := range [...][3]float32{r.Position, r.Angles, r.Min, r.Max} {
			if !chunked.Plausible(vector[:]...) {
				return nil, chunked.Damaged("placement %d holds a number out of range", r.UniqueID)
			}
		}
		angles := widen(r.Angles)
		placements[i] = Placement{
			UniqueID: r.UniqueID, Path: path, Bounds: assets.EmptyBox().Including(widen(r.Min)).Including(widen(r.Max)),
			Position: widen(r.Position), Pitch: angles[0], Yaw: angles[1], Roll: angles[2],
		}
	}
	return placements, nil
}

func widen(v [3]float32) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }
