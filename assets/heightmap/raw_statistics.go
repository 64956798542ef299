package heightmap

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/overland-engine/overland/internal/fileerror"
)

// Indices of the arrays in rawStatistics that have one element per byte order.
const (
	littleEndian = iota
	bigEndian
)

// rawStatistics summarizes excerpts of all RAW files of a heightmap. The tiles of an export share a
// format, and a flat tile does not reveal it.
type rawStatistics struct {
	// byteDifferences has the total difference between bytes that are 1, 2 and 4 apart, at those indices.
	// Adjacent samples are similar, so it is lowest at the sample size.
	byteDifferences [5]float64
	// hasUnequalPair is false for 8-bit heights that were widened to 16 bits.
	hasUnequalPair bool
	// implausibleFloats counts the floats that are neither a height nor a no-data value.
	implausibleFloats [2]int
	// smootherTriples counts the triples of 16-bit samples whose second difference is lower in each order.
	smootherTriples [2]int
	// oddByteValues marks the values that occur in the second byte of a 16-bit sample, and hasEvenByteStep
	// is true if the first byte ever changes by 1. Those are the low byte and a carry in big-endian order.
	oddByteValues   [256]bool
	hasEvenByteStep bool
	// carryCounts counts the adjacent samples whose low byte wraps into the high byte in each order. In the
	// other order, that is a step of over half of the range.
	carryCounts [2]int
	// evenByteJumps counts the adjacent samples whose first byte changes by more than 1, as in noise.
	evenByteJumps, pairCount int
}

// sampleFiles adds evenly spaced excerpts of each of paths that is a RAW file.
func (r *rawStatistics) sampleFiles(paths []string) error {
	for _, path := range paths {
		if getFormat(path) != rawFormat {
			continue
		}
		file, size, err := openWithSize(path)
		if err != nil {
			return err
		}
		excerpt, excerptCount := make([]byte, min(size, 4096)), int64(max(64/len(paths), 4))
		for i := int64(0); i < excerptCount && err == nil; i++ {
			_, err = file.ReadAt(excerpt, (size-int64(len(excerpt)))*i/(excerptCount-1)&^3)
			r.addExcerpt(excerpt)
		}
		_ = file.Close()
		if err != nil {
			return fileerror.Name(path, err)
		}
	}
	return nil
}

func (r *rawStatistics) addExcerpt(data []byte) {
	for ; len(data) >= 8; data = data[4:] {
		for i := range 4 {
			for _, distance := range [...]int{1, 2, 4} {
				r.byteDifferences[distance] += math.Abs(float64(data[i]) - float64(data[i+distance]))
			}
		}
		r.hasUnequalPair = r.hasUnequalPair || data[0] != data[1]
		for order := range r.implausibleFloats {
			if magnitude := math.Abs(float64(decodeFloat(data, order == bigEndian))); magnitude > 0 && magnitude < 1e-20 || magnitude > 1e6 && magnitude < 3e38 {
				r.implausibleFloats[order]++
			}
		}
		r.addTriple(data)
		r.addTriple(data[2:])
	}
}

func (r *rawStatistics) addTriple(data []byte) {
	getCurvature := func(decode func([]byte) uint16) float64 {
		return math.Abs(float64(decode(data)) - 2*float64(decode(data[2:])) + float64(decode(data[4:])))
	}
	switch little, big := getCurvature(binary.LittleEndian.Uint16), getCurvature(binary.BigEndian.Uint16); {
	case little < big:
		r.smootherTriples[littleEndian]++
	case big < little:
		r.smootherTriples[bigEndian]++
	}
	r.oddByteValues[data[1]] = true
	step := int(data[0]) - int(data[2])
	r.hasEvenByteStep = r.hasEvenByteStep || step == 1 || step == -1
	r.pairCount++
	if step*step > 1 {
		r.evenByteJumps++
	}
	isCarry := func(highStep, lowStep int) bool { return highStep*highStep == 1 && highStep*lowStep <= -128 }
	oddStep := int(data[1]) - int(data[3])
	if isCarry(step, oddStep) {
		r.carryCounts[bigEndian]++
	} else if isCarry(oddStep, step) {
		r.carryCounts[littleEndian]++
	}
}

// detectSampleBytes selects one of candidates, which are sample sizes in ascending order.
func (r *rawStatistics) detectSampleBytes(candidates []int) int {
	const margin = 0.9
	switch differences := r.byteDifferences; {
	case slices.Contains(candidates, 4) && slices.Min(r.implausibleFloats[:]) == 0 && differences[4] < margin*differences[2]:
		return 4
	case !slices.Contains(candidates, 2), r.hasUnequalPair && differences[1] < margin*differences[2]:
		return candidates[0]
	}
	return 2
}

// detectByteOrder selects little-endian unless the evidence for big-endian is several times as strong.
func (r *rawStatistics) detectByteOrder(sampleBytes int) (isBigEndian bool, note string) {
	const (
		margin = 3
		// With fewer levels, such as a few terraces, the swapped order can be smoother by chance.
		minLowByteValues = 32
		minCarryCount    = 8
	)
	littleScore, bigScore := r.implausibleFloats[bigEndian], r.implausibleFloats[littleEndian]
	isConclusive := true
	if sampleBytes == 2 {
		littleScore, bigScore = r.smootherTriples[littleEndian], r.smootherTriples[bigEndian]
		lowByteValues := slices.DeleteFunc(slices.Clone(r.oddByteValues[:]), func(occurs bool) bool { return !occurs })
		isConclusive = r.hasEvenByteStep && len(lowByteValues) >= minLowByteValues
	}
	const detected = "detected byte_order = %q from the samples"
	switch {
	case isConclusive && bigScore > margin*littleScore:
		return true, fmt.Sprintf(detected, "big")
	case littleScore > margin*bigScore:
		return false, fmt.Sprintf(detected, "little")
	case sampleBytes == 2 && 2*r.evenByteJumps < r.pairCount && r.carryCounts[bigEndian] >= max(minCarryCount, margin*r.carryCounts[littleEndian]):
		return true, fmt.Sprintf(detected, "big")
	}
	return false, `the samples fit either byte order, so assuming byte_order = "little"`
}
