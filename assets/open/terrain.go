package open

import (
	"context"
	"fmt"
	"io"

	"github.com/overland-engine/overland/assets/heightmap"
	"github.com/overland-engine/overland/assets/internal/packwrite"
	"github.com/overland-engine/overland/assets/internal/progress"
	"github.com/overland-engine/overland/assets/manifest"
)

// maxHeight is the most by which the ground may be above or below 0, in metres.
const maxHeight = 1e9

// heightmapInput is the files of terrain.source.
type heightmapInput struct {
	files   heightmap.Files
	options heightmap.Options
	// digests covers the local files and their sidecar files, and remoteVersions the URLs.
	digests        []fileDigest
	remoteVersions []string
}

func (b *baker) findHeightmap(ctx context.Context) (*heightmapInput, error) {
	files, err := heightmap.FindFiles(b.manifest.Terrain.Source)
	for _, directory := range files.Directories {
		b.seen.add(stampOf(directory)) // A directory's modification time changes when a file is added or removed.
	}
	if err != nil {
		return nil, err
	}
	input := &heightmapInput{files: files, options: heightmap.Options{RemoteFiles: map[string]*io.SectionReader{}}}
	var localPaths []string
	chunks := newChunkCache()
	for _, path := range files.Paths {
		if !manifest.IsURL(path) {
			localPaths = append(localPaths, path)
			continue
		}
		file, err := openRemoteFile(ctx, b.live.client, chunks, path)
		if err != nil {
			return nil, err
		}
		input.options.RemoteFiles[path] = file.SectionReader
		input.remoteVersions = append(input.remoteVersions, file.getVersion(b.options.Revalidate))
	}
	input.digests = b.hashInputs(append(localPaths, files.ListSidecarPaths()...)...)
	return input, nil
}

// getReprojectionAdvice returns the end of an error message, with a command that reprojects the heightmap for tiles.
func (b *baker) getReprojectionAdvice(ctx context.Context) string {
	input, err := b.findHeightmap(ctx)
	if err != nil {
		return err.Error()
	}
	geo, extent := &b.header.Info.Geo, b.header.Info.Extent()
	crossesAntimeridian := false
	for _, z := range []float64{extent.MinZ, extent.MaxZ} {
		west, _, _ := geo.ToLonLat(extent.MinX, z)
		east, _, _ := geo.ToLonLat(extent.MaxX, z)
		crossesAntimeridian = crossesAntimeridian || east < west
	}
	return heightmap.GetReprojectionAdvice(ctx, input.files, b.manifest.Terrain, input.options, crossesAntimeridian)
}

// terrain bakes the heightmap, which decides the world's size and extent.
func (b *baker) terrain(ctx context.Context, span progress.Span) (err error) {
	source, keys := heightmap.Name(b.manifest.Terrain.Source), *b.manifest.Terrain
	input, err := b.findHeightmap(ctx)
	if err != nil {
		return err
	}
	b.next.Terrain, err = b.run(b.last.Terrain, fingerprint(fingerprintTerrainKeys(keys), input.digests, input.remoteVersions), func(result *stage) error {
		raster, err := heightmap.OpenFiles(ctx, input.files, &keys, input.options)
		if err != nil {
			return err
		}
		defer raster.Close()
		facts := raster.Facts()
		if result.Notes = facts.Notes; facts.Frame != nil {
			result.System = &facts.Frame.System
		}
		measured, err := heightmap.Survey(ctx, raster, span.Part(0, 0.5).Steps(heightmap.Tiles(raster)))
		if err != nil {
			return err
		}
		result.Notes = append(result.Notes, measured.Warnings...)
		units, note := measured.Units(&keys)
		if note != "" {
			result.Notes = append(result.Notes, note)
		}
		terrain := measured.Terrain(units)
		result.Info = terrain.Info()
		if magnitude := max(-result.Info.MinHeight, result.Info.MaxHeight); !(magnitude <= maxHeight) {
			return fmt.Errorf("%s: the heights reach %g m, and the limit is %g m; check terrain.scale, terrain.offset and terrain.nodata", source, magnitude, maxHeight)
		}
		packwrite.RoundHeights(&result.Info)
		tiles := packwrite.DownTo(result.Info.TerrainZoom).Keys(&result.Info)
		result.Top, err = b.writer.Terrain(ctx, terrain, tiles, span.Part(0.5, 1))
		return err
	})
	b.header.Terrain, b.header.Info = b.next.Terrain.Top, b.next.Terrain.Info
	b.note(source, b.next.Terrain.Notes...)
	return err
}

// fingerprintTerrainKeys covers the keys that affect the tiles. Those include the sources: swapping {x} and
// {y} gives the same files in another layout.
func fingerprintTerrainKeys(keys manifest.Terrain) string {
	var sources []string
	for _, source := range keys.Source {
		if !manifest.IsURL(source) {
			source = stampOf(source).Path
		}
		sources = append(sources, source)
	}
	var noData string // JSON has no NaN.
	if keys.NoData != nil {
		noData = fmt.Sprint(*keys.NoData)
	}
	keys.Source, keys.Attribution, keys.NoData = sources, "", nil
	return fingerprint(keys, noData)
}
