package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/overland-engine/overland/bench/internal/generate"
)

// job is a command, and a kind of input at one or two sizes.
type job struct {
	name string
	// command ends with -o if it has an output.
	command []string
	input
}

type input struct {
	unit  unit
	sizes []int
	// make returns the text of a manifest, or else a path, or nothing for the sample.
	make func(size int) (string, error)
}

// unit is what a size counts, or is the side of a square of.
type unit struct {
	name   string
	square bool
}

func (u unit) label(size int) string {
	switch {
	case size == 0:
		return ""
	case u.square:
		return humanize.Comma(int64(size)) + "²"
	}
	return humanize.Comma(int64(size))
}

func (u unit) amount(size int) float64 {
	if u.square {
		return math.Pow(float64(size), 2)
	}
	return float64(size)
}

func (j job) arguments(size int, dir string) ([]string, error) {
	arguments := slices.Clone(j.command)
	if arguments[len(arguments)-1] == "-o" {
		arguments = append(arguments, filepath.Join(dir, "output"))
	}
	world, err := j.make(size)
	if err != nil || world == "" {
		return arguments, err
	}
	if filepath.IsAbs(world) {
		return append(arguments, world), nil
	}
	manifest := filepath.Join(dir, "world.toml")
	return append(arguments, manifest), os.WriteFile(manifest, []byte(world), 0o666)
}

// keyed makes a manifest in which a key names a file.
func keyed(key string, file func(size int) (string, error)) func(int) (string, error) {
	return func(size int) (string, error) {
		path, err := file(size)
		return fmt.Sprintf("%s = %q\n", key, path), err
	}
}

func heightmaps(format generate.Format) input {
	return input{unit{"samples", true}, []int{1700, 5400}, func(side int) (string, error) { return generate.Heightmap(side, format) }}
}

func images(format generate.Format) input {
	return input{unit{"pixels", true}, []int{2500, 7900}, keyed("imagery.source", func(side int) (string, error) { return generate.Photo(side, format) })}
}

// town keeps its density, so a larger one has more ground.
func town(rows int) (string, error) {
	const spacing = 20
	side := int(2 * math.Sqrt(float64(rows)))
	terrain, terrainErr := generate.RAW(side)
	table, tableErr := generate.Table(rows, 200, float64(spacing*(side-1)))
	return fmt.Sprintf("terrain = {source = %q, spacing = %d, scale = 0.02}\nplacements.source = %q", terrain, spacing, table), errors.Join(terrainErr, tableErr)
}

func jobs() []job {
	var (
		bake, info = []string{"bake", "-o"}, []string{"info"}
		drawn      = []string{"traverse", "--route=still", "--ticks=1", "--json"}
		headless   = append(slices.Clone(drawn), "--headless")
		shot       = []string{"shot", "--size=640x360", "-o"}

		sample = input{unit{name: "The sample"}, []int{0}, func(int) (string, error) { return "", nil }}
		raw    = input{unit{"samples", true}, []int{1700, 5400}, generate.RAW}
		towns  = input{unit{name: "placements"}, []int{100_000, 1_000_000}, town}
		models = input{unit{name: "triangles"}, []int{20_000, 200_000}, generate.Model}
		placed = input{models.unit, models.sizes, keyed("placements.source", func(triangles int) (string, error) { return generate.Table(1, triangles, 100) })}
		wow    = input{unit{name: "ADTs"}, []int{2, 20}, keyed(fmt.Sprintf("wow.map = %q\nwow.data", generate.WoWMap), generate.WoW)}
	)
	return []job{
		{"Start-up, headless", headless, sample},
		{"Start-up, drawn", drawn, sample},
		{"Start-up, drawn, on a RAW heightmap", drawn, raw},
		{"Start-up, headless, on a WoW map", headless, wow},
		{"`shot`", shot, sample},
		{"`shot` of a RAW heightmap", shot, raw},
		{"`info`", info, sample},
		{"`info` on a town", info, towns},
		{"`info` on a GLB model", info, models},
		{"`bake --max-zoom 3`", []string{"bake", "--max-zoom=3", "-o"}, sample},
		{"`bake` a RAW heightmap", bake, raw},
		{"`bake` a PNG heightmap", bake, heightmaps(generate.PNG)},
		{"`bake` a GeoTIFF heightmap, deflate tiles", bake, heightmaps(generate.TiledTIFF)},
		{"`bake` a GeoTIFF heightmap, LZW strips", bake, heightmaps(generate.StripTIFF)},
		{"`bake` an HGT tile at 47° N", bake, input{raw.unit, []int{1201, 3601}, generate.HGT}},
		{"`bake` a PNG image", bake, images(generate.PNG)},
		{"`bake` a JPEG image", bake, images(generate.JPEG)},
		{"`bake` a TIFF image, deflate tiles", bake, images(generate.TiledTIFF)},
		{"`bake` a grid of 256² PNG chunks", bake, input{unit{"chunks", true}, []int{7, 22}, keyed("imagery.source", generate.Chunks)}},
		{"`bake` a GLB model", bake, placed},
		{"`bake` a town", bake, towns},
		{"`bake` a WoW map", bake, wow},
	}
}
