package heightmap

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/overland-engine/overland/assets/mapframe"
)

// maxMisalignment is how far, in pixels, a file's samples may be from the first file's grid.
const maxMisalignment = 0.05

// joinByCoordinates places georeferenced files on the pixel grid of the first.
func (h *heightmap) joinByCoordinates(ctx context.Context) (Raster, error) {
	facts := h.parts[0].Facts()
	frames := make([]mapframe.Frame, len(h.parts))
	for i, part := range h.parts {
		own := part.Facts()
		if own.Frame == nil {
			return nil, fmt.Errorf("%s: the file has no coordinates, unlike others in terrain.source; list either only georeferenced files or only numbered tiles", part.Name())
		}
		if (own.Scale == 0) != (facts.Scale == 0) || facts.Scale == 0 && own.High != facts.High {
			return nil, fmt.Errorf("%s: the unit of height cannot be compared with that of %s, because at least one of the files gives none; list files of one format and unit", part.Name(), h.parts[0].Name())
		}
		frames[i] = *own.Frame
	}
	for i := range frames {
		for j := 0; j < i && frames[i].System != frames[i-1].System; j++ {
			if !frames[i].System.Matches(frames[j].System) {
				return nil, fmt.Errorf("%s: the coordinate system is %v, but that of %s is %v; %s", h.parts[i].Name(), frames[i].System, h.parts[j].Name(), frames[j].System, h.getMosaicAdvice(ctx))
			}
		}
	}
	unwrapEastings(frames)
	grid, joined := frames[0], frames[0]
	origins := make([]image.Point, len(h.parts))
	for i, own := range frames {
		name, firstName, size := h.parts[i].Name(), h.parts[0].Name(), getSize(h.parts[i])
		column, row := (own.Easting-grid.Easting)/grid.PixelWidth, (grid.Northing-own.Northing)/grid.PixelHeight
		switch {
		case math.Abs(own.PixelWidth/grid.PixelWidth-1)*float64(size.X) > maxMisalignment || math.Abs(own.PixelHeight/grid.PixelHeight-1)*float64(size.Y) > maxMisalignment:
			return nil, fmt.Errorf("%s: the pixel size is %g × %g, but that of %s is %g × %g; %s", name, own.PixelWidth, own.PixelHeight, firstName, grid.PixelWidth, grid.PixelHeight, h.getMosaicAdvice(ctx))
		case max(math.Abs(column), math.Abs(row)) >= MaxSide:
			return nil, fmt.Errorf("%s: the file is more than %d samples from %s; list only adjacent files in terrain.source", name, MaxSide-1, firstName)
		case math.Abs(column-math.Round(column)) > maxMisalignment || math.Abs(row-math.Round(row)) > maxMisalignment:
			return nil, fmt.Errorf("%s: the pixels are out of step with those of %s, at column %.2f, row %.2f of that grid; %s", name, firstName, column, row, h.getMosaicAdvice(ctx))
		}
		origins[i] = image.Pt(int(math.Round(column)), int(math.Round(row)))
		// The corner is copied from the files, so that arithmetic adds no rounding error.
		joined.Easting = min(joined.Easting, own.Easting)
		joined.Northing = max(joined.Northing, own.Northing)
	}
	if !slices.ContainsFunc(origins, func(origin image.Point) bool { return origin != image.Point{} }) {
		facts.Notes = append(slices.Clone(facts.Notes), "all files have the same coordinates, so later files only fill the gaps of the first; to join tiles, "+patternAdvice)
	}
	facts.Frame = &joined
	joinedRaster := newMosaic(Name(h.files.Paths), facts, h.parts, origins)
	antimeridian := joined.System.GetPeriod() / 2
	east := joined.Easting + (float64(joinedRaster.size.X)-1.5)*joined.PixelWidth
	joined.CrossesAntimeridian = antimeridian != 0 && joined.Easting < antimeridian && east > antimeridian
	return joinedRaster, nil
}

// unwrapEastings moves files by one turn around the globe where that makes the mosaic narrower: across the
// antimeridian, or across the prime meridian for longitudes from 0° to 360°.
func unwrapEastings(frames []mapframe.Frame) {
	period := frames[0].System.GetPeriod()
	eastings := make([]float64, len(frames))
	for i := range frames {
		eastings[i] = frames[i].Easting
	}
	slices.Sort(eastings)
	for i := 1; period != 0 && i < len(eastings); i++ {
		if eastings[i]-eastings[i-1] <= period/2+frames[0].PixelWidth {
			continue
		}
		for j := range frames {
			frames[j].WrapNear((eastings[i] + eastings[i-1] + period) / 2)
		}
	}
}
