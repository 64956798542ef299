package open

import (
	"context"
	"fmt"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/heightmap"
	"github.com/overland-engine/overland/assets/internal/packwrite"
	"github.com/overland-engine/overland/assets/internal/progress"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/mapframe"
	"github.com/overland-engine/overland/assets/picture"
	"github.com/overland-engine/overland/internal/fileerror"
)

const (
	defaultPixelSize = 1 // metres
	// maxImageTiles is reached only by an image of a very different shape from the terrain.
	maxImageTiles = 1 << 20
)

// imagery bakes the image over the terrain or, with none, as a flat world. Tiles need no baking.
func (b *baker) imagery(ctx context.Context, span progress.Span) (err error) {
	keys, info := b.manifest.Imagery, &b.header.Info
	if kindOf(keys.Source).holdsTiles() {
		return b.drape(ctx)
	}
	if isGrid(keys.Source) {
		return b.grid(ctx, span)
	}
	version, openImage, err := b.prepareImage(ctx, keys.Source)
	if err != nil {
		return err
	}
	inputs := fingerprint(version, keys.PixelSize, layout(info), b.terrainSystem())
	b.next.Imagery, err = b.run(b.last.Imagery, inputs, func(result *stage) error {
		raster, err := openImage()
		if err != nil {
			return err
		}
		defer raster.Close()
		imagery, err := b.layImage(raster, result)
		if err != nil {
			return err
		}
		result.Info.ImageryZoom = imagery.Zoom()
		covered, zooms := result.Info, packwrite.DownTo(imagery.Zoom())
		covered.Data = imagery.Covered()
		if covered.Data != result.Info.Extent() {
			result.Covered = covered.Data
		}
		if count := zooms.Count(&covered); count > maxImageTiles {
			return fmt.Errorf("%s: over the terrain the image would take %d tiles, and the limit is %d; give the image the terrain's shape, or fewer pixels",
				Label(keys.Source), count, maxImageTiles)
		}
		result.Top, err = b.writer.Imagery(ctx, imagery, zooms.Keys(&covered), span)
		return err
	})
	b.adoptImagery()
	return err
}

// prepareImage returns the version of the image at source, a path or a URL, for [fingerprint], and a
// function that opens the image.
func (b *baker) prepareImage(ctx context.Context, source string) (version string, openImage func() (*picture.File, error), err error) {
	if !manifest.IsURL(source) {
		paths := append([]string{source}, mapframe.ListSidecarPaths(source)...)
		return fingerprint(b.hashInputs(paths...)), func() (*picture.File, error) { return picture.OpenFile(ctx, source) }, nil
	}
	file, err := openRemoteFile(ctx, b.live.client, newChunkCache(), source)
	if err != nil {
		return "", nil, err
	}
	return fingerprint(source, file.getVersion(b.options.Revalidate)), func() (*picture.File, error) { return picture.OpenRemoteTIFF(file.label, file.SectionReader) }, nil
}

func (b *baker) adoptImagery() {
	baked, info := &b.next.Imagery, &b.header.Info
	b.header.Imagery, info.ImageryZoom = baked.Top, baked.Info.ImageryZoom
	setLayout(info, &baked.Info)
	b.note(Label(b.manifest.Imagery.Source), baked.Notes...)
}

func assumedPixelSize() string {
	return fmt.Sprintf("there is no terrain, so assuming a flat map with pixel_size = %d", defaultPixelSize)
}

// layImage aligns the image by its coordinates if both layers have them, and otherwise stretches it.
func (b *baker) layImage(file *picture.File, result *stage) (*picture.Imagery, error) {
	path, frame, system := Label(b.manifest.Imagery.Source), file.Frame(), b.terrainSystem()
	result.Notes = file.Warnings
	if b.manifest.Terrain != nil {
		result.Info = layout(&b.header.Info)
	} else if err := layOutFlatWorld(file, b.manifest.Imagery.PixelSize, result); err != nil {
		return nil, fileerror.Name(path, err)
	}
	if frame == nil || system == nil {
		return picture.Stretch(file.Raster, result.Info), nil
	}
	terrainPaths := b.manifest.Terrain.Source
	if b.live.Terrain != nil {
		terrainPaths = []string{b.live.Terrain.Label}
	}
	imagery := picture.Align(file.Raster, result.Info, *system)
	// If a system is not stated, overlapping coordinates are evidence that the two are the same.
	isSameByOverlap := imagery != nil && (!frame.System.IsStated() || !system.IsStated())
	switch {
	case imagery != nil && !frame.System.Matches(*system) && frame.System.MayMatch(*system):
		result.Notes = append(result.Notes, fmt.Sprintf("the coordinate system %v cannot be compared with the terrain's, %v; the coordinates overlap, so assuming that both are one system", frame.System, *system))
	case !isSameByOverlap && !frame.System.Matches(*system):
		return nil, file.Metadata.ExplainMismatch(path, frame.System, Label(terrainPaths[0]), *system, result.Info.Geo.CrossesAntimeridian)
	case imagery == nil:
		west, north := frame.Corner()
		return nil, fmt.Errorf("%s: the image, whose north-west corner is at (%.10g, %.10g), covers no part of %s; use an image of the same area, or one without coordinates, which is stretched to fit",
			path, west, north, Label(heightmap.Name(terrainPaths)))
	}
	return imagery, nil
}

// layOutFlatWorld sets result.Info for a world with no terrain. pixelSize is the manifest's, or nil.
func layOutFlatWorld(raster picture.Raster, pixelSize *float64, result *stage) error {
	switch frame := raster.Frame(); {
	case pixelSize != nil:
		result.Info = picture.FlatWorld(raster, *pixelSize)
	case frame == nil:
		result.Info = picture.FlatWorld(raster, defaultPixelSize)
		result.Notes = append(result.Notes, assumedPixelSize())
	default:
		warning, err := frame.ResolveUnit(0, "imagery.pixel_size")
		if err != nil {
			return err
		}
		if warning != "" {
			result.Notes = append(result.Notes, warning)
		}
		result.Info = picture.FlatMap(raster)
	}
	return nil
}

func (b *baker) terrainSystem() *mapframe.System {
	if b.live.Terrain != nil {
		return &mapframe.System{EPSG: assets.EPSGWebMercator, Name: "Web Mercator", Unit: 1}
	}
	return b.next.Terrain.System
}

// layout returns only where a world lies, for a stage that depends on no more than that.
func layout(info *assets.Info) (only assets.Info) {
	setLayout(&only, info)
	return only
}

func setLayout(info, from *assets.Info) {
	info.OriginX, info.OriginZ, info.Size, info.Data = from.OriginX, from.OriginZ, from.Size, from.Data
	info.Geo = from.Geo
}
