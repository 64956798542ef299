package tiles

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/flight"
	"github.com/overland-engine/overland/internal/retry"
)

// Layers are the pyramids of a world. One of them may be nil.
type Layers struct {
	Terrain, Imagery *Pyramid
	// Latitude is where a metre of the world is a true one, in degrees. Nil means at [Layers.Middle].
	Latitude *float64
}

func (l Layers) pyramids() []*Pyramid {
	return slices.DeleteFunc([]*Pyramid{l.Terrain, l.Imagery}, func(p *Pyramid) bool { return p == nil })
}

// extent is the terrain's. It is the imagery's if there is no terrain, or its extent is not known.
func (l Layers) extent() assets.Rect {
	if l.Terrain == nil || !l.Terrain.bounded && l.Imagery != nil {
		return l.Imagery.extent
	}
	return l.Terrain.extent
}

func (l Layers) focus() point {
	chosen := cmp.Or(l.Terrain, l.Imagery)
	if other := l.Imagery; other != nil && l.extent().Contains(other.focus.x, other.focus.y) &&
		other.detail.Width()*other.detail.Depth() < chosen.detail.Width()*chosen.detail.Depth() {
		chosen = other
	}
	return chosen.focus.within(l.extent())
}

// Middle returns the middle of the deepest data, taken from the layer that has less of it.
func (l Layers) Middle() LonLat { return l.focus().lonLat() }

// World makes a world that starts at [Layers.Middle]. Its x and z are Web Mercator's easting and
// southing times the cosine of the latitude. Closing it closes the pyramids.
func World(ctx context.Context, layers Layers) (*assets.World, error) {
	if err := layers.check(); err != nil {
		return nil, err
	}
	latitude := layers.Middle().Lat
	if layers.Latitude != nil {
		latitude = *layers.Latitude
	}
	scale := math.Cos(latitude * radians)
	f := &frame{info: assets.Info{Geo: assets.Georeference{EPSG: assets.EPSGWebMercator, ScaleX: scale, ScaleZ: scale}}}
	root, info := f.rectFromPlanet(rootAround(layers.extent())), f.info
	info.OriginX, info.OriginZ, info.Size, info.Data = root.MinX, root.MinZ, root.Width(), f.rectFromPlanet(layers.extent())
	info.StartX, info.StartZ = f.fromPlanet(layers.focus())

	world := &assets.World{Info: info}
	var credits []string
	for _, p := range layers.pyramids() {
		world.Name = cmp.Or(world.Name, p.Name)
		if p.Attribution != "" {
			credits = append(credits, p.Attribution)
		}
	}
	world.Attribution = strings.Join(slices.Compact(credits), "; ")
	world.OnClose = func() (err error) {
		for _, p := range layers.pyramids() {
			err = errors.Join(err, p.Close())
		}
		return err
	}
	if layers.Terrain != nil {
		if err := layers.Terrain.raise(ctx, world); err != nil {
			return nil, err
		}
	}
	if layers.Imagery != nil {
		if err := layers.Imagery.Drape(world); err != nil {
			return nil, err
		}
	}
	return world, ctx.Err()
}

func (l Layers) check() error {
	switch {
	case l.Terrain == nil && l.Imagery == nil:
		return errors.New("a world of tiles needs terrain or imagery")
	case l.Terrain != nil && l.Terrain.heights == nil:
		return l.Terrain.errorf("the tiles were opened as imagery, so they cannot be terrain")
	case l.Latitude != nil && !(math.Abs(*l.Latitude) <= MaxLatitude):
		return fmt.Errorf("latitude is %g; the value must be within %.2f degrees of the equator", *l.Latitude, MaxLatitude)
	}
	return nil
}

// rootAround returns the smallest square of 2×2 tiles that holds an area. It need not be a tile
// itself, which for a town on the meridian of Greenwich would be the planet.
func rootAround(area assets.Rect) assets.Rect {
	zoom := MaxZoom
	tiles := tilesOver(planet(), zoom, area)
	for tiles.east-tiles.west > 1 || tiles.south-tiles.north > 1 {
		zoom--
		tiles = tilesOver(planet(), zoom, area)
	}
	// Where there is a choice, being a tile saves reading four.
	corner := func(first, last int) float64 {
		if first == last {
			first &^= 1
		}
		return float64(first) * planet().TileSize(zoom)
	}
	west, north, side := corner(tiles.west, tiles.east), corner(tiles.north, tiles.south), 2*planet().TileSize(zoom)
	return assets.Rect{MinX: west, MinZ: north, MaxX: west + side, MaxZ: north + side}
}

// raise makes the pyramid the terrain of a world that was laid out for it.
func (p *Pyramid) raise(ctx context.Context, world *assets.World) error {
	source := heightSource{placed[float32]{p.heights, newFrame(&world.Info), 1}}
	world.Terrain, world.TerrainZoom = source, source.deepestNode()
	low, high := p.low, p.high
	if p.index.topsBelow[caches.RootKey] > overviewTiles {
		// The samples were a few of many. The first frame needs the root anyway, and reports its faults, so it
		// is read as a background load, which leaves out broken tiles.
		ctx := flight.WithPriority(ctx, func() float32 { return 0 })
		root, err := retry.For(ctx, retry.Opening, func() (*assets.HeightTile, error) { return source.Heights(ctx, caches.RootKey) })
		if abortsOpening(err) {
			return err
		}
		for i := 0; err == nil && i < len(root.Samples); i++ {
			if height := root.Samples[i]; !isNaN(height) {
				low, high = min(low, float64(height)), max(high, float64(height))
			}
		}
	}
	// Coarse tiles have worn the peaks down. Land is seldom below the sea, so 0 is not crossed.
	margin := (high - low) / 5
	world.MinHeight, world.MaxHeight = math.Floor(low-margin), math.Ceil(high+margin)
	if low >= 0 {
		world.MinHeight = max(world.MinHeight, 0)
	}
	return nil
}

// ErrProjection is the error of [BoundsOf] for a world that must be reprojected.
var ErrProjection = errors.New("tiles are in Web Mercator (EPSG:3857), and the terrain is in another projection")

// BoundsOf returns where a world's ground lies, or why tiles cannot be laid over it: it must be in
// Web Mercator or in degrees. The bounds of a world that crosses the antimeridian span all longitudes.
func BoundsOf(info *assets.Info) (Bounds, error) {
	switch geo := &info.Geo; {
	case geo.ScaleX <= 0 || geo.ScaleZ <= 0:
		return Bounds{}, errors.New("tiles cannot be laid over terrain that has no coordinates; use a GeoTIFF or tiles for the terrain, or one image for the imagery")
	case geo.EPSG != assets.EPSGWebMercator && geo.EPSG != assets.EPSGDegrees && !geo.Degrees:
		return Bounds{}, ErrProjection
	}
	area := newFrame(info).rectToPlanet(info.Extent())
	northWest, southEast := point{area.MinX, area.MinZ}.lonLat(), point{area.MaxX, area.MaxZ}.lonLat()
	if newFrame(info).crossesAntimeridian() {
		northWest.Lon, southEast.Lon = -180, 180
	}
	return Bounds{West: max(northWest.Lon, -180), South: southEast.Lat, East: min(southEast.Lon, 180), North: northWest.Lat}, nil
}

// Drape makes the pyramid the imagery of a world that has [BoundsOf].
func (p *Pyramid) Drape(world *assets.World) error {
	if p.colours == nil {
		return p.errorf("the tiles were opened as elevation, so they cannot be imagery")
	}
	if _, err := BoundsOf(&world.Info); err != nil {
		return p.errorf("%w", err)
	}
	source := newImageSource(p.colours, &world.Info)
	if !source.overlaps(p.extent) {
		place := p.Middle()
		return p.errorf("the tiles lie around %.4f, %.4f, and none is over the terrain", place.Lon, place.Lat)
	}
	world.Imagery, world.ImageryZoom = source, source.deepestNode()
	return nil
}
