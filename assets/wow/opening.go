package wow

import (
	"context"
	"errors"
	"fmt"
	"image"
	"sync/atomic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/parallel"
	"github.com/overland-engine/overland/assets/internal/progress"
	"github.com/overland-engine/overland/assets/wow/internal/adt"
	"github.com/overland-engine/overland/assets/wow/internal/client"
)

// opening is what has been learned of a map while it is being opened.
type opening struct {
	*land
	// present lists the tiles that have sketches, row by row.
	present []image.Point
	roster  roster
	// bounds has the WMOs that can be read, by normalised path.
	bounds map[string]assets.Box
	gaps   gaps
	notes  []string
}

func (o *opening) surveyTiles(ctx context.Context, span progress.Span) error {
	distant, err := client.Read(ctx, o.files, o.stem+".wdl", func(file *client.File) (map[image.Point]assets.Grid, error) {
		return adt.ReadDistant(file.SectionReader)
	})
	if err != nil && !errors.Is(err, assets.ErrAbsent) {
		o.notes = append(o.notes, fmt.Sprintf("%v (until then: distant ground is made from the tiles)", err))
	}
	listed := o.table.Tiles
	surveys, faults, step := make([]*survey, len(listed)), make([]error, len(listed)), span.Steps(len(listed))
	var listings atomic.Int64
	err = parallel.Each(ctx, len(listed), func(ctx context.Context, i int) error {
		defer step()
		if surveys[i], faults[i] = o.survey(ctx, listed[i], distant[listed[i]]); faults[i] != nil {
			return nil
		}
		if listings.Add(int64(len(surveys[i].placements))) > MaxPlacements {
			return fmt.Errorf("%s.wdt: the map's tiles list more than %d WMO placements; split the map", o.stem, MaxPlacements)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i, at := range listed {
		if errors.Is(faults[i], ErrLaterVersion) {
			return faults[i]
		}
		if o.gaps.add(tileGap, o.tileName(at, ".adt"), faults[i]); faults[i] == nil {
			o.adopt(at, surveys[i])
		}
	}
	return o.checkGround()
}

func (o *opening) adopt(at image.Point, s *survey) {
	o.sketches[at], o.present = s.sketch, append(o.present, at)
	for _, p := range s.placements {
		o.roster.add(p)
	}
	for path, fault := range s.textureFaults {
		o.gaps.add(textureGap, path, fault)
	}
}

func (o *opening) checkGround() error {
	switch absent, broken := o.gaps.split(tileGap); {
	case len(o.present) > 0:
		return nil
	case len(broken) > 0:
		return broken[0].cause
	case len(absent) > 0:
		return fmt.Errorf("%s.wdt: none of the tiles that the map lists is there; add them, such as %s", o.stem, absent[0].name)
	}
	return fmt.Errorf("%s.wdt: the map lists no tile and no WMO; choose another map", o.stem)
}

func (o *opening) inspectModels(ctx context.Context, span progress.Span) error {
	paths := o.roster.paths()
	readers, bounds, faults := make([]modelReader, len(paths)), make([]assets.Box, len(paths)), make([]error, len(paths))
	step := span.Steps(len(paths))
	err := parallel.Each(ctx, len(paths), func(_ context.Context, i int) error {
		defer step()
		readers[i] = modelReader{files: o.files, path: paths[i]}
		bounds[i], faults[i] = readers[i].inspect()
		return nil
	})
	if err != nil {
		return err
	}
	o.bounds = map[string]assets.Box{}
	for i, path := range paths {
		o.gaps.merge(&readers[i].gaps)
		if o.gaps.add(wmoGap, path, faults[i]); faults[i] == nil {
			o.bounds[assets.NormalisePath(path)] = bounds[i]
		}
	}
	return nil
}
