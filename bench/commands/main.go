// Command commands times each of overland's commands and source formats, on an input of the usual size
// and on one ten times as large.
package main

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/overland-engine/overland/bench/internal/command"
	"github.com/overland-engine/overland/bench/internal/measure"
)

type options struct {
	Repeats  int    `default:"2" help:"Runs of each job."`
	Only     string `help:"Only the jobs whose names contain this."`
	Overland string `type:"existingfile" help:"A build of the command, in place of this clone's."`
}

func main() {
	var o options
	ctx := kong.Parse(&o)
	ctx.FatalIfErrorf(o.run())
}

// More figures. A second run finds the cache and the output as the first left them.
const (
	again      = "again "
	firstFrame = "first frame"
)

func (o *options) run() error {
	dir, err := os.MkdirTemp("", "overland-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if o.Overland == "" {
		if o.Overland, err = command.Overland(dir); err != nil {
			return err
		}
	}
	measure.Table("Commands, on the usual input / on the larger", "Job", "Input", "Seconds", "Processor seconds", "Peak MiB",
		"Growth of the job; time; memory", "Again, seconds", "`first_frame_ms`")
	for _, j := range jobs() {
		if strings.Contains(j.name, o.Only) {
			if err := o.time(j, filepath.Join(dir, "work")); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *options) time(j job, dir string) error {
	var sides []measure.Side
	var labels []string
	for _, size := range j.sizes {
		sides = append(sides, func() (measure.Figures, error) { return o.twice(j, size, dir) })
		labels = append(labels, j.unit.label(size))
	}
	medians, err := measure.Alternate(o.Repeats, sides...)
	if err != nil {
		return err
	}
	each := func(figure string) string {
		var cells []string
		for _, m := range medians {
			if value, measured := m[figure]; measured {
				cells = append(cells, measure.Rounded(value))
			}
		}
		return strings.Join(cells, " / ")
	}
	growth := ""
	if len(medians) > 1 {
		times := func(figure string) float64 { return medians[1][figure] / medians[0][figure] }
		growth = fmt.Sprintf("%.0f×; %.1f×; %.1f×", j.unit.amount(j.sizes[1])/j.unit.amount(j.sizes[0]), times(command.Seconds), times(command.PeakMiB))
	}
	measure.Row(j.name, strings.TrimSpace(strings.Join(labels, " / ")+" "+j.unit.name), each(command.Seconds), each(command.CPUSeconds), each(command.PeakMiB),
		growth, each(again+command.Seconds), each(firstFrame))
	return nil
}

// twice runs a job from an empty cache, and then again.
func (o *options) twice(j job, size int, dir string) (measure.Figures, error) {
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o777)); err != nil {
		return nil, err
	}
	arguments, err := j.arguments(size, dir)
	if err != nil {
		return nil, err
	}
	cache := []string{"XDG_CACHE_HOME=" + dir}
	figures, output, err := command.Measure(cache, o.Overland, arguments...)
	if err != nil {
		return nil, err
	}
	if slices.Contains(arguments, "traverse") {
		var report struct {
			FirstFrame float64 `json:"first_frame_ms"`
		}
		if err := json.Unmarshal(output, &report); err != nil {
			return nil, err
		}
		figures[firstFrame] = report.FirstFrame
	}
	second, _, err := command.Measure(cache, o.Overland, arguments...)
	figures[again+command.Seconds] = second[command.Seconds]
	return figures, err
}
