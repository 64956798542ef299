package open

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/progress"
	"github.com/overland-engine/overland/assets/table"
)

// plainMargin is the ground around the placements of a world that has nothing else, in metres.
const plainMargin = 512

// tableRecord lets the models be checked without reading a table that has not changed.
type tableRecord struct {
	Digest fileDigest
	Models []string
}

// placements bakes the table's models, and then its cells, which depend on them and on the ground.
func (b *baker) placements(ctx context.Context, span progress.Span) (err error) {
	source, info := b.manifest.Placements.Source, &b.header.Info
	read := sync.OnceValues(func() (*table.Table, error) { return table.Read(source) })
	if err := table.CheckSize(source); err != nil {
		return err
	}
	b.next.Table = tableRecord{Digest: b.hashInputs(source)[0], Models: b.last.Table.Models}
	if b.next.Table.Digest != b.last.Table.Digest {
		rows, err := read()
		if err != nil {
			return err
		}
		b.next.Table.Models = slices.Sorted(slices.Values(rows.Models))
	}
	refs, err := b.models(ctx, b.next.Table.Models, span.Part(0, 0.6))
	if err != nil {
		return err
	}
	inputs := fingerprint(b.next.Table.Digest, refs, b.header.Terrain, b.live.terrainInputs, layout(info))
	last, archiveVersion := b.last.Cells, ""
	if b.live.Terrain != nil {
		archiveVersion = b.getArchiveVersion()
	}
	if b.live.Terrain != nil && last.Inputs == inputs {
		isCurrent, err := b.isGroundCurrent(ctx, last.Ground, archiveVersion)
		if err != nil {
			return err
		}
		if !isCurrent {
			last = stage{}
		}
	}
	b.next.Cells, err = b.run(last, inputs, func(result *stage) error {
		rows, err := read()
		if err != nil {
			return err
		}
		return b.cells(ctx, result, rows, refs, span.Part(0.6, 1))
	})
	b.next.Cells.Ground.ArchiveVersion = archiveVersion
	baked := &b.next.Cells.Info
	setLayout(info, baked)
	info.CellZooms, info.PlacementTop = baked.CellZooms, baked.PlacementTop
	info.PlacementCount, info.ModelCount = baked.PlacementCount, baked.ModelCount
	info.StartX, info.StartZ, info.StartYaw = baked.StartX, baked.StartZ, baked.StartYaw
	b.header.Cells = b.next.Cells.Top
	b.note(source, b.next.Cells.Notes...)
	return err
}

func (b *baker) cells(ctx context.Context, result *stage, rows *table.Table, refs map[string]assets.ModelRef, span progress.Span) error {
	source := b.manifest.Placements.Source
	models := make([]assets.ModelRef, len(rows.Models))
	for i, path := range rows.Models {
		var known bool
		if models[i], known = refs[path]; !known {
			return fmt.Errorf("%s: the table changed during the bake; open the world again", source)
		}
	}
	world := b.world()
	if b.live.Terrain != nil {
		recorder := newGroundRecorder(world.Terrain)
		world.Terrain = recorder
		result.Ground.TileHashes = recorder.tileHashes
	}
	if world.Size == 0 {
		world.Info = plainAround(reach(rows.Rows))
	}
	cells, err := rows.Arrange(ctx, world, models)
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	result.Info = layout(&world.Info)
	cells.Describe(&result.Info)
	result.Notes = slices.Clone(rows.Warnings)
	if len(rows.Extra.Names) > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("these columns place nothing, and are kept for the game to read: %q", rows.Extra.Names))
	}
	if len(cells.Groundless) > 0 {
		result.Notes = append(result.Notes, groundlessNote(cells.Groundless, world.Extent()))
	}
	boxes := slices.AppendSeq(make([]assets.Box, 0, result.Info.PlacementCount), cells.Boxes())
	if _, err := startBeside(ctx, &result.Info, world, boxes, boxes); err != nil {
		return err
	}
	keys, err := cells.Keys(ctx)
	if err != nil {
		return err
	}
	result.Top, err = b.writer.Cells(ctx, cells, keys, span)
	return err
}

func groundlessNote(lines []int, data assets.Rect) string {
	const listed = 5
	rows := strings.ReplaceAll(strings.Trim(fmt.Sprint(lines[:min(len(lines), listed)]), "[]"), " ", ", ")
	if len(lines) > listed {
		rows += fmt.Sprintf(" and %d more", len(lines)-listed)
	}
	return fmt.Sprintf("left out for having no y and no ground to stand on: row %s; %s", rows, describeExtent(data))
}

func describeExtent(data assets.Rect) string {
	return fmt.Sprintf("the world has x from %.9g to %.9g and z from %.9g to %.9g", data.MinX, data.MaxX, data.MinZ, data.MaxZ)
}

// reach returns the rectangle around the rows' positions.
func reach(rows []table.Row) assets.Rect {
	if len(rows) == 0 {
		return assets.Rect{}
	}
	box := assets.EmptyBox()
	for i := range rows {
		box = box.Including(rows[i].Position)
	}
	return footprint(box)
}

// plainAround lays out level ground around a rectangle. Its edges are round numbers, so that a small
// change to a table leaves most cells as they were.
func plainAround(r assets.Rect) assets.Info {
	down := func(metres float64) float64 { return plainMargin * math.Floor(metres/plainMargin) }
	up := func(metres float64) float64 { return plainMargin * math.Ceil(metres/plainMargin) }
	data := assets.Rect{MinX: down(r.MinX), MinZ: down(r.MinZ), MaxX: up(r.MaxX), MaxZ: up(r.MaxZ)}.Padded(plainMargin)
	side := math.Exp2(math.Ceil(math.Log2(max(data.Width(), data.Depth()))))
	return assets.Info{OriginX: data.MinX, OriginZ: data.MinZ, Size: side, Data: data}
}
