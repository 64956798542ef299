package pmtiles

import (
	"context"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
)

func (s *Store) readDirectory(ctx context.Context, part section) (directory, error) {
	data, err := s.read(ctx, part, s.header.Compression, maxDirectoryBytes)
	if err != nil {
		return nil, err
	}
	return readDirectory(data)
}

func (s *Store) leaf(ctx context.Context, e entry) (directory, error) {
	part, err := s.header.Leaves.part(e.offset, uint64(e.length))
	if err != nil {
		return nil, err
	}
	return s.leaves.GetOrLoad(ctx, part, s.readDirectory)
}

// walk visits the entries of tiles with ids from first up to end, in order, until visit returns false.
// It returns the id at which it stopped. Each entry must move that on, so no archive can keep it going.
func (s *Store) walk(ctx context.Context, d directory, depth int, first, end uint64, visit func(e entry, first, end uint64) bool) (uint64, error) {
	if depth == maxDepth {
		return 0, errDamaged
	}
	d = d.from(first)
	for i, e := range d {
		if first = max(first, e.id); first >= end {
			break
		}
		if e.run > 0 {
			if last := min(e.id+uint64(e.run), end); first < last {
				if !visit(e, first, last) {
					return end, nil
				}
				first = last
			}
			continue
		}
		leaf, err := s.leaf(ctx, e)
		if err != nil {
			return 0, err
		}
		if len(leaf) == 0 || leaf[0].id < e.id || i+1 < len(d) && leaf[len(leaf)-1].id >= d[i+1].id {
			return 0, errDamaged
		}
		if first, err = s.walk(ctx, leaf, depth+1, first, end, visit); err != nil {
			return 0, err
		}
	}
	return first, nil
}

func (s *Store) find(ctx context.Context, key caches.TileKey) (part section, err error) {
	id, found := idOf(key), entry{}
	_, err = s.walk(ctx, s.root, 0, id, id+1, func(e entry, _, _ uint64) bool {
		found = e
		return false
	})
	switch {
	case err != nil:
		return part, err
	case found.run == 0:
		return part, assets.ErrAbsent
	}
	return s.header.Tiles.part(found.offset, uint64(found.length))
}
