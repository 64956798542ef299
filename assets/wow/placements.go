package wow

import (
	"context"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow/internal/adt"
	"github.com/overland-engine/overland/caches"
)

// MaxPlacements is the most WMO placements in a map.
const MaxPlacements = 1 << 19

// sceneryZoom is the level of the cells that list liquids and large WMOs, which then stream from
// about 4 km away. In the cells that their size gives them, the sea and the buildings of a whole
// continent would all be read at once, and before the ground underfoot.
const sceneryZoom = 5

// roster gathers the placements of a map, each once however many tiles list it.
type roster struct {
	listed []listing
	seen   map[string]bool
	taken  map[uint64]bool
}

type listing struct {
	adt.Placement
	id uint64
}

// add keeps a placement's own number as its ID. An edited map may give one number to different
// things; each after the first has a hash of what it is above that number.
func (r *roster) add(p adt.Placement) {
	if r.seen == nil {
		r.seen, r.taken = map[string]bool{}, map[uint64]bool{}
	}
	identity := fmt.Sprintf("%d %s %.2f %.2f", p.UniqueID, assets.NormalisePath(p.Path), p.Position, [3]float64{p.Yaw, p.Pitch, p.Roll})
	if r.seen[identity] {
		return
	}
	id := uint64(p.UniqueID)
	for sum := fnv.New32a(); r.taken[id]; {
		sum.Write([]byte(identity))
		id = uint64(sum.Sum32()>>1)<<32 | uint64(p.UniqueID)
	}
	r.seen[identity], r.taken[id], r.listed = true, true, append(r.listed, listing{p, id})
}

// paths returns the first spelling of each WMO's path.
func (r *roster) paths() (paths []string) {
	known := map[string]bool{}
	for _, p := range r.listed {
		if name := assets.NormalisePath(p.Path); !known[name] {
			known[name], paths = true, append(paths, p.Path)
		}
	}
	return paths
}

// placements is the placement source of a map.
type placements struct {
	assets.Keeper
	land  *land
	cells map[caches.TileKey]*assets.Cell
	// boxes has the place of each WMO in the world.
	boxes []assets.Box
}

// arrange takes the bounds of the WMOs that can be read, by their normalised paths.
func arrange(l *land, info *assets.Info, listed []listing, bounds map[string]assets.Box) *placements {
	type modelInCell struct {
		key  caches.TileKey
		path string
	}
	s, numbers := &placements{land: l, cells: map[caches.TileKey]*assets.Cell{}}, map[modelInCell]int{}
	for _, p := range listed {
		own, readable := bounds[assets.NormalisePath(p.Path)]
		ref, at := assets.ModelRef{Path: p.Path, Bounds: own}, p.Transform
		if !readable {
			ref, at = placeholder(p)
		}
		box := at.Bound(ref.Bounds)
		model := modelInCell{cellFor(info, box), assets.NormalisePath(ref.Path)}
		if s.cells[model.key] == nil {
			s.cells[model.key] = new(assets.Cell)
		}
		cell := s.cells[model.key]
		if _, known := numbers[model]; !known {
			numbers[model], cell.Models = len(cell.Models), append(cell.Models, ref)
		}
		cell.Placements = append(cell.Placements, assets.Placement{ID: p.id, Model: numbers[model], Transform: at})
		s.boxes = append(s.boxes, box)
	}
	return s
}

func cellFor(info *assets.Info, box assets.Box) caches.TileKey {
	zoom := sceneryZoom
	for zoom > 0 && info.TileSize(zoom) < box.Radius() {
		zoom--
	}
	return info.TileAt(max(zoom, info.CellFor(box).Zoom()), box.Centre()[0], box.Centre()[2])
}

// placeholder stands in the box that the map recorded. That box is already turned and differs from
// one placement to the next, so each has a path of its own, which leads to no model.
func placeholder(p listing) (assets.ModelRef, assets.Transform) {
	bounds := assets.Box{Min: p.Bounds.Min.Sub(p.Position), Max: p.Bounds.Max.Sub(p.Position)}
	return assets.ModelRef{Path: fmt.Sprintf("%s#%d", p.Path, p.id), Bounds: bounds}, assets.Transform{Position: p.Position}
}

// IsPlaceholder reports whether a model's path is that of a map's placeholder, which no file answers to.
func IsPlaceholder(path string) bool {
	name, marked := strings.CutSuffix(strings.TrimRight(path, "0123456789"), "#")
	return marked && IsModel(name)
}

// Cell implements [assets.PlacementSource].
func (s *placements) Cell(ctx context.Context, key caches.TileKey) (*assets.Cell, error) {
	cell := new(assets.Cell)
	if wmos := s.cells[key]; wmos != nil {
		cell.Models, cell.Placements = slices.Clone(wmos.Models), slices.Clone(wmos.Placements)
	}
	if key.Zoom() == sceneryZoom {
		if err := s.land.addLiquids(ctx, cell, key); err != nil {
			return nil, err
		}
	}
	if len(cell.Placements) == 0 {
		return nil, assets.ErrAbsent
	}
	return cell, nil
}

// Keys lists the cells that may have placements, for a bake.
func (s *placements) Keys(context.Context) ([]caches.TileKey, error) {
	return s.keys(), nil
}

func (s *placements) keys() []caches.TileKey {
	keys := slices.DeleteFunc(descend(sceneryZoom, s.land.has), func(key caches.TileKey) bool { return key.Zoom() != sceneryZoom })
	keys = slices.AppendSeq(keys, maps.Keys(s.cells))
	slices.Sort(keys)
	return slices.Compact(keys)
}
