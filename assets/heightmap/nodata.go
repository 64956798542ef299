package heightmap

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/overland-engine/overland/assets/manifest"
)

// maxMagnitude is beyond any height. Programs mark missing floats with values from 9.9e36 to 3.4e38.
const maxMagnitude = 1e30

// A sentinel is a value that programs commonly write for a missing sample. It counts as no-data only
// if an empty range separates it from all heights.
var (
	// decimalSentinels require a gap of minSentinelGap and a tenth of the range of heights. Bathymetry
	// that reaches -9999 has no such gap.
	decimalSentinels = []float32{-999, -999.9, -8888, -9998, -9999, -9999.9, -9999.99, -32000, -99999, -999999, -9999999, -1e6, -1e9, -1e10, -1e20, 9999, 99999, 999999, 1e20}
	// typeLimitSentinels are also the ends of a full-range export, so the gap must exceed the whole range.
	typeLimitSentinels = []float32{-32766, -32767, math.MinInt16, math.MaxInt16, math.MaxUint16, math.MinInt32, math.MaxInt32, math.MaxUint32}
)

const minSentinelGap = 500

// noDataFilter replaces no-data values with NaN in all files of a heightmap, and gathers the evidence for
// undeclared ones from the rows that pass through it.
type noDataFilter struct {
	keys *manifest.Terrain
	// maskedValues changes only between passes.
	maskedValues []float32

	mutex    sync.Mutex
	evidence noDataEvidence
}

type noDataEvidence struct {
	// heights spans the samples that are not known to be sentinels.
	heights   interval
	sentinels map[float32]bool
	// hasVoid is true if any sample has no ground. hasUndeclaredVoid is true if one of those is NaN or
	// beyond maxMagnitude in a file that lacks a no-data value.
	hasVoid, hasUndeclaredVoid bool
}

func newNoDataFilter(keys *manifest.Terrain) *noDataFilter {
	f := &noDataFilter{keys: keys, evidence: noDataEvidence{heights: emptyInterval(), sentinels: map[float32]bool{}}}
	if keys.NoData != nil {
		f.maskedValues = []float32{float32(*keys.NoData)}
	}
	return f
}

// wrapRaster returns part with the filter applied, unless none of its samples can be no-data.
func (f *noDataFilter) wrapRaster(part Raster) Raster {
	facts := part.Facts()
	if facts.isInteger() && facts.Low == 0 && facts.Frame == nil && f.keys.NoData == nil {
		return part
	}
	return &filteredRaster{Raster: part, filter: f, facts: facts}
}

// checkKey returns an error if the sample type of none of the files can store the nodata key.
func (f *noDataFilter) checkKey(parts []Raster) error {
	if f.keys.NoData == nil || math.IsNaN(*f.keys.NoData) {
		return nil
	}
	value := *f.keys.NoData
	if slices.ContainsFunc(parts, func(part Raster) bool {
		facts := part.Facts()
		return !facts.isInteger() || value == math.Trunc(value) && value >= facts.Low && value <= facts.High
	}) {
		return nil
	}
	facts := parts[0].Facts()
	return fmt.Errorf("%s: terrain.nodata is %.10g, but the samples are integers from %.0f to %.0f; give the stored value, before scale and offset", parts[0].Name(), value, facts.Low, facts.High)
}

// isSentinel reports whether value may be an undeclared no-data value in a file with the given facts.
// Without coordinates, a high value is a peak or a wall. height_range gives the type's limits a height.
func (f *noDataFilter) isSentinel(value float32, facts *Facts) bool {
	if value > -999 && (value < 9999 || facts.Frame == nil) || f.keys.NoData != nil {
		return false
	}
	return slices.Contains(decimalSentinels, value) || slices.Contains(typeLimitSentinels, value) && (f.keys.HeightRange == nil || !facts.isInteger())
}

// filterRow masks values in place.
func (f *noDataFilter) filterRow(values []float32, facts *Facts) {
	heights, hasNaN := emptyInterval(), false
	for _, value := range values {
		heights.add(value)
		hasNaN = hasNaN || isNaN(value)
	}
	hasVoid := hasNaN
	var sentinels []float32
	// A sentinel between two heights is a height, so only the extremes need to be looked up.
	if max(-heights.low, heights.high) > maxMagnitude || f.isSentinel(heights.low, facts) || f.isSentinel(heights.high, facts) ||
		slices.ContainsFunc(f.maskedValues, func(masked float32) bool { return masked >= heights.low && masked <= heights.high }) {
		heights = emptyInterval()
		for i, value := range values {
			switch isOutOfRange := value < -maxMagnitude || value > maxMagnitude; {
			case isOutOfRange || slices.Contains(f.maskedValues, value):
				values[i] = noGround()
				hasVoid = true
				hasNaN = hasNaN || isOutOfRange
			case slices.Contains(sentinels, value):
			case f.isSentinel(value, facts):
				sentinels = append(sentinels, value)
			default:
				heights.add(value)
			}
		}
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	e := &f.evidence
	e.heights.join(heights)
	e.hasVoid = e.hasVoid || hasVoid
	e.hasUndeclaredVoid = e.hasUndeclaredVoid || hasNaN && facts.LacksNoData
	for _, sentinel := range sentinels {
		e.sentinels[sentinel] = true
	}
}

// maskSentinels masks the sentinels that lie far from the heights, and reports whether there are new
// ones. Every sample must have been read, and no read may be in progress.
func (f *noDataFilter) maskSentinels() bool {
	heights, previousCount := f.evidence.heights, len(f.maskedValues)
	for _, sentinel := range slices.Sorted(maps.Keys(f.evidence.sentinels)) {
		requiredGap := heights.high - heights.low
		if slices.Contains(decimalSentinels, sentinel) {
			requiredGap /= 10
		}
		// Two levels, of which one is the greatest value, are a step.
		if sentinel > 0 && requiredGap == 0 && slices.Contains(typeLimitSentinels, sentinel) {
			continue
		}
		if gap := max(heights.low-sentinel, sentinel-heights.high); !heights.empty() && gap > max(requiredGap, minSentinelGap) {
			f.maskedValues = append(f.maskedValues, sentinel)
		}
	}
	clear(f.evidence.sentinels)
	return len(f.maskedValues) > previousCount
}

func (f *noDataFilter) getWarnings() (warnings []string) {
	if key := f.keys.NoData; key != nil {
		if !f.evidence.hasVoid && !math.IsNaN(*key) {
			warnings = append(warnings, fmt.Sprintf("terrain.nodata is %.10g, but no sample has that stored value", *key))
		}
		return warnings
	}
	if f.evidence.hasUndeclaredVoid {
		warnings = append(warnings, fmt.Sprintf("samples that are NaN, beyond ±%g or a 16-bit -32768 are treated as undeclared no-data and have no ground", maxMagnitude))
	}
	for _, value := range f.maskedValues {
		text := formatStoredValue(value)
		warnings = append(warnings, fmt.Sprintf("samples of %s are treated as undeclared no-data and have no ground, since all others are from %g to %g; set nodata = %s to confirm that, or nodata = nan to keep them as heights",
			text, f.evidence.heights.low, f.evidence.heights.high, text))
	}
	return warnings
}

// formatStoredValue returns every digit of an integer, and the shortest form of any other value.
func formatStoredValue(value float32) string {
	if exact := float64(value); exact == math.Trunc(exact) && math.Abs(exact) < maxMagnitude {
		return strconv.FormatFloat(exact, 'f', 0, 64)
	}
	return fmt.Sprint(value)
}

// filteredRaster passes a file's rows through a filter.
type filteredRaster struct {
	Raster
	filter *noDataFilter
	facts  Facts
}

func (r *filteredRaster) Facts() Facts { return r.facts }

func (r *filteredRaster) ReadRow(values []float32, column, row int) error {
	err := r.Raster.ReadRow(values, column, row)
	if err == nil {
		r.filter.filterRow(values, &r.facts)
	}
	return err
}
