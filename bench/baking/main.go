// Command baking compares "overland bake" with "gdal raster tile", on one large image.
package main

import (
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/bench/internal/command"
	"github.com/overland-engine/overland/bench/internal/generate"
	"github.com/overland-engine/overland/bench/internal/measure"
)

type options struct {
	Side       int      `default:"16384" enum:"2048,4096,8192,16384,32768" help:"The image's pixels along a side."`
	Repeats    int      `default:"2" help:"Runs of each side."`
	Inputs     []string `default:"tiff" enum:"tiff,deflate,png" help:"The image's forms: tiff is tiled and uncompressed, which suits GDAL best."`
	Peer       string   `default:"gdal" help:"The gdal program, of version 3.12 or later."`
	PeerMethod string   `default:"spawn" enum:"spawn,fork,thread" help:"The peer's --parallel-method."`
	PeerCache  int      `default:"64" help:"GDAL_CACHEMAX, in MB. More is no faster, and less is slower."`
	JPEG       bool     `name:"jpeg" help:"Also have the peer write JPEG tiles of quality 95."`
}

func main() {
	var o options
	ctx := kong.Parse(&o)
	ctx.FatalIfErrorf(o.run())
}

func (o *options) run() error {
	dir, err := os.MkdirTemp("", "overland-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	overland, err := command.Overland(dir)
	if err != nil {
		return err
	}
	_, version, err := command.Measure(nil, o.Peer, "--version")
	if err != nil {
		return err
	}
	peer, _, _ := strings.Cut(strings.TrimSpace(string(version)), ` "`)
	bakers := []baker{ours(overland), o.newGDALBaker(peer, "PNG", ".png")}
	if o.JPEG {
		bakers = append(bakers, o.newGDALBaker(peer, "JPEG", ".jpg", "--creation-option=QUALITY=95"))
	}
	measure.Table(fmt.Sprintf("Baking a %d² image to a pyramid", o.Side),
		"Input", "Baker", "Seconds", "Our lead", "Processor seconds", "Peak MiB", "Output MiB", "PSNR of the deepest level, dB", "At 1/8 size", "Unchanged rebake, seconds")
	for _, input := range o.Inputs {
		if err := o.compare(filepath.Join(dir, "work"), input, bakers); err != nil {
			return err
		}
	}
	return nil
}

func (o *options) zoom() int { return bits.Len(uint(o.Side/assets.TileCells)) - 1 }

func (o *options) compare(dir, input string, bakers []baker) error {
	image, err := generate.Photo(o.Side, map[string]generate.Format{"tiff": generate.PlainTIFF, "deflate": generate.TiledTIFF, "png": generate.PNG}[input])
	if err != nil {
		return err
	}
	truths := []*truth{newTruth(o.Side, o.zoom(), 0), newTruth(o.Side, o.zoom(), 3)}
	var sides []measure.Side
	for _, b := range bakers {
		sides = append(sides, func() (measure.Figures, error) { return b.run(image, dir, truths) })
	}
	medians, err := measure.Alternate(o.Repeats, sides...)
	for i, m := range medians {
		var rebake any = ""
		if seconds, isMeasured := m[rebakeSeconds]; isMeasured {
			rebake = seconds
		}
		measure.Row(input, bakers[i].name, m[command.Seconds], measure.Lead(medians[0][command.Seconds], m[command.Seconds]),
			m[command.CPUSeconds], m[command.PeakMiB], m[outputMiB], decibels(m[truths[0].name()]), decibels(m[truths[1].name()]), rebake)
	}
	return err
}
