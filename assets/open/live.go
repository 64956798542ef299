package open

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"sync"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/heightmap"
	"github.com/overland-engine/overland/assets/internal/progress"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/internal/fileerror"
)

// live is the layers of a world that are streamed from tiles, and never baked into the cache.
type live struct {
	client *web.Client
	tiles.Layers
	// world has their sources. Its Info is the whole world's if laysOut: no heightmap decides that.
	world   assets.World
	laysOut bool
	// terrainInputs is the [fingerprint] of the terrain's keys and range. [groundDigest] covers its heights.
	terrainInputs string
	notes         []string
}

func (l *live) isAll(m *manifest.Manifest) bool {
	return l.laysOut && m.Placements == nil && (m.Imagery == nil || l.Imagery != nil)
}

func (l *live) close() (err error) {
	for _, pyramid := range [...]*tiles.Pyramid{l.Terrain, l.Imagery} {
		if pyramid != nil {
			err = errors.Join(err, pyramid.Close())
		}
	}
	l.client.Close()
	return err
}

// openBare opens tiles that no manifest has called terrain or imagery.
func openBare(ctx context.Context, source string, options Options, seen *inputs) (*assets.World, error) {
	if kindOf(source) == tileJSONOrPackURL {
		var world *assets.World
		err := fileerror.Name(Label(source), errFlags)
		mayBeTileJSON := !reflect.ValueOf(options.Terrain).IsZero()
		if !mayBeTileJSON {
			world, err = openPackURL(ctx, source, options)
			transient, isTransient := errors.AsType[*assets.TryAgainError](err)
			mayBeTileJSON = isTransient && transient.MayPersist && transient.After == 0
		}
		if !mayBeTileJSON || !servesJSON(ctx, source, options) {
			return world, err
		}
	}
	seen.addSource(source)
	m, err := bareManifest(source, options.Terrain)
	if err == nil {
		err = fileerror.Name(Label(source), checkKeys(m))
	}
	if err != nil {
		return nil, err
	}
	b := baker{path: Label(source), manifest: m, seen: seen, span: progress.New(options.Progress), live: live{client: newClient(options)}}
	pyramid, err := openPyramid(ctx, b.live.client, m.Terrain.Tiles(), tiles.Options{Content: tiles.Either})
	if err == nil {
		b.path, m.Name = pyramid.Label, cmp.Or(pyramid.Name, nameOfTiles(source))
		if pyramid.Content() == tiles.Elevation {
			b.live.Terrain = pyramid
		} else {
			b.live.Imagery, m.Terrain, m.Imagery = pyramid, nil, &manifest.Imagery{Source: source}
		}
		err = b.layOut(ctx)
	}
	return b.finish(ctx, options, err)
}

// openTiles opens the manifest's pyramids, unless a heightmap must first say where the world is.
func (b *baker) openTiles(ctx context.Context) error {
	m, l := b.manifest, &b.live
	var terrain, imagery sourceKind
	if m.Imagery != nil {
		imagery = kindOf(m.Imagery.Source)
	}
	if m.Terrain != nil {
		if terrain = kindOf(m.Terrain.Source[0]); !terrain.holdsTiles() {
			return nil
		}
	} else if !imagery.holdsTiles() {
		return nil
	}
	var terrainErr, imageryErr error
	openTerrain := func(near *tiles.LonLat) {
		if terrain.holdsTiles() {
			l.Terrain, terrainErr = openPyramid(ctx, l.client, m.Terrain.Tiles(), tiles.Options{Content: tiles.Elevation, Near: near})
		}
	}
	openImagery := func(near *tiles.LonLat) {
		if imagery.holdsTiles() {
			l.Imagery, imageryErr = openPyramid(ctx, l.client, m.Imagery.Tiles(), tiles.Options{Content: tiles.Imagery, Near: near})
		}
	}
	// A server that must be searched is told where the other layer is. Otherwise neither waits.
	switch start := b.statedStart(); {
	case start == nil && (imagery == templateURL || imagery.isSearched() && terrain != templateURL):
		if openTerrain(nil); terrainErr == nil {
			openImagery(middleOf(l.Terrain))
		}
	case start == nil && terrain.isSearched():
		if openImagery(nil); imageryErr == nil {
			openTerrain(middleOf(l.Imagery))
		}
	default:
		var both sync.WaitGroup
		both.Go(func() { openTerrain(start) })
		openImagery(start)
		both.Wait()
	}
	if err := cmp.Or(terrainErr, imageryErr); err != nil {
		return err
	}
	return b.layOut(ctx)
}

func (b *baker) statedStart() *tiles.LonLat {
	if start := b.manifest.Start; start != nil && start.LonLat != nil {
		return &tiles.LonLat{Lon: start.LonLat[0], Lat: start.LonLat[1]}
	}
	return nil
}

func middleOf(pyramid *tiles.Pyramid) *tiles.LonLat {
	if pyramid == nil {
		return nil
	}
	return new(pyramid.Middle())
}

// layOut makes a world of the pyramids that are open.
func (b *baker) layOut(ctx context.Context) error {
	m, l := b.manifest, &b.live
	var source string
	if l.Imagery != nil {
		source, l.notes = m.Imagery.Source, l.Imagery.Notes
	}
	if l.Terrain != nil {
		source, l.notes = m.Terrain.Source[0], append(l.notes, l.Terrain.Notes...)
	}
	if l.Latitude = m.Latitude; l.Latitude == nil {
		place := l.Middle()
		if start := b.statedStart(); start != nil && manifest.IsURL(source) {
			place = *start
		}
		// It is rounded as it is printed, so that a manifest which repeats it gives the same world.
		l.Latitude = new(math.Round(max(-85, min(place.Lat, 85))*1e4)/1e4 + 0)
		l.notes = append(l.notes, fmt.Sprintf("%s: scaling to true metres at latitude = %g", b.path, *l.Latitude))
	}
	world, err := tiles.World(ctx, l.Layers)
	if err != nil {
		return err
	}
	l.world, l.laysOut = *world, true
	if l.Terrain != nil {
		l.terrainInputs = fingerprint(m.Terrain.Tiles(), world.TerrainZoom, world.MinHeight, world.MaxHeight)
	}
	return nil
}

// drape lays tiles over a heightmap that has been baked. Over anything else they are there already.
func (b *baker) drape(ctx context.Context) error {
	l, keys := &b.live, b.manifest.Imagery.Tiles()
	if l.laysOut {
		return nil
	}
	l.world.Info = b.header.Info
	if l.Imagery == nil {
		bounds, err := tiles.BoundsOf(&l.world.Info)
		if errors.Is(err, tiles.ErrProjection) {
			err = fmt.Errorf("%w; %s", err, b.getReprojectionAdvice(ctx))
		}
		if err != nil {
			return fileerror.Name(heightmap.Name(b.manifest.Terrain.Source), err)
		}
		options := tiles.Options{Content: tiles.Imagery, Near: b.statedStart()}
		if kindOf(keys.Source).isSearched() {
			options.Bounds = bounds
		}
		if extent := l.world.Extent(); options.Near == nil && l.world.Geo.CrossesAntimeridian {
			lon, lat, _ := l.world.Geo.ToLonLat((extent.MinX+extent.MaxX)/2, (extent.MinZ+extent.MaxZ)/2)
			options.Near = &tiles.LonLat{Lon: lon, Lat: lat}
		}
		if l.Imagery, err = openPyramid(ctx, l.client, keys, options); err != nil {
			return err
		}
		l.notes = l.Imagery.Notes
	}
	err := l.Imagery.Drape(&l.world)
	b.header.Info.ImageryZoom = l.world.ImageryZoom
	return err
}
