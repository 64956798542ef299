package flat

import (
	"fmt"
	"image"
	"math"

	"github.com/overland-engine/overland/internal/fileerror"
)

// measure reads every file's header, and returns the size of a chunk and the bounds of them all.
func (g *grid) measure() (size image.Point, bounds image.Rectangle, err error) {
	sizes := make(map[image.Point]image.Point, len(g.sorted))
	west, north, last := g.sorted[0], g.sorted[0], g.sorted[0]
	for _, place := range g.sorted {
		if sizes[place], err = g.sizeOf(g.names[place]); err != nil {
			return size, bounds, fileerror.Name(g.names[place], err)
		}
		if place.X < west.X {
			west = place
		}
		last = image.Pt(max(last.X, place.X), place.Y)
	}
	size = image.Pt(sizes[west].X, sizes[north].Y)
	for _, place := range g.sorted {
		own, unlike := sizes[place], place
		if own.X > size.X || own.X < size.X && place.X != last.X {
			unlike = west
		} else if own.Y > size.Y || own.Y < size.Y && place.Y != last.Y {
			unlike = north
		}
		if unlike != place {
			return size, bounds, fmt.Errorf("%s: the image is %d×%d, but %s is %d×%d; give the chunks one size, though the last column and row may be smaller",
				g.names[place], own.X, own.Y, g.names[unlike], sizes[unlike].X, sizes[unlike].Y)
		}
		x, y := float64(place.X)*float64(size.X), float64(place.Y)*float64(size.Y)
		if max(math.Abs(x), math.Abs(y)) > Reach-MaxChunkSide {
			return size, bounds, tooFar(g.names[place])
		}
		bounds = bounds.Union(image.Rectangle{Max: own}.Add(image.Pt(int(x), int(y))))
	}
	return size, bounds, nil
}

func (g *grid) sizeOf(name string) (image.Point, error) {
	file, err := g.files.Open(name)
	if err != nil {
		return image.Point{}, err
	}
	defer file.Close()
	config, _, err := image.DecodeConfig(file)
	switch {
	case err != nil:
		err = fmt.Errorf("the file is not a whole PNG, JPEG or WebP image (%w); export the image again, or remove the file", err)
	case min(config.Width, config.Height) < 1 || max(config.Width, config.Height) > MaxChunkSide:
		err = fmt.Errorf("the image is %d×%d; cut the image into chunks of 1 to %d pixels a side", config.Width, config.Height, MaxChunkSide)
	}
	return image.Pt(config.Width, config.Height), err
}
