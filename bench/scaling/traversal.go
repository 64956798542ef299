package main

import (
	"encoding/json/v2"
	"fmt"
	"os"
	"path/filepath"

	"github.com/overland-engine/overland/bench/internal/command"
	"github.com/overland-engine/overland/bench/internal/generate"
	"github.com/overland-engine/overland/bench/internal/measure"
)

// compareTraversals times the ticks of the command's flight over two baked heightmaps, one with 64 times the
// area of the other.
func compareTraversals(repeatCount int) error {
	directory, err := os.MkdirTemp("", "overland-scaling")
	if err != nil {
		return err
	}
	defer os.RemoveAll(directory)
	executable, err := command.Overland(directory)
	if err != nil {
		return err
	}
	sampleCounts := []int{1025, 8193}
	var sides []measure.Side
	for _, sampleCount := range sampleCounts {
		heightmap, err := generate.RAW(sampleCount)
		if err != nil {
			return err
		}
		pack := filepath.Join(directory, fmt.Sprint(sampleCount))
		if err := command.Run(executable, "bake", heightmap, "--spacing", "10", "--height-range", "0,2000", "-o", pack); err != nil {
			return err
		}
		sides = append(sides, func() (measure.Figures, error) { return timeFlight(executable, pack) })
	}
	figures, err := measure.Alternate(repeatCount, sides...)
	if err != nil {
		return err
	}
	measure.Table("A tick of traverse --headless --route flight", "Samples per edge", "Median, µs", "Against the first", "95th percentile, µs", "Against the first")
	for index, sampleCount := range sampleCounts {
		first, current := figures[0], figures[index]
		measure.Row(sampleCount, current["p50"], measure.Lead(first["p50"], current["p50"]), current["p95"], measure.Lead(first["p95"], current["p95"]))
	}
	return nil
}

// timeFlight returns the percentiles of a flight's tick times, in microseconds.
func timeFlight(executable, pack string) (measure.Figures, error) {
	_, output, err := command.Measure(nil, executable, "traverse", pack, "--headless", "--route", "flight", "--json")
	if err != nil {
		return nil, err
	}
	var report struct {
		TickMilliseconds measure.Figures `json:"tick_ms"`
	}
	if err := json.Unmarshal(output, &report); err != nil {
		return nil, err
	}
	return measure.Figures{"p50": 1000 * report.TickMilliseconds["p50"], "p95": 1000 * report.TickMilliseconds["p95"]}, nil
}
