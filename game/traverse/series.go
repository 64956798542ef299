package traverse

import "math"

const (
	// A histogram has 64 buckets for each doubling, from 2^-20 to 2^20.
	bucketShift = 52 - 6
	buckets     = 40 << 6
	leastBucket = 1.0 / (1 << 20)

	mostColumns = 1024
)

// series sums up one figure of every tick in a fixed amount of memory, so that a long run adds
// nothing to the heap that it measures.
type series struct {
	length int
	sum    float64
	// counts and greatest are a histogram. Each bucket keeps a value that really occurred.
	counts   [buckets]uint32
	greatest [buckets]float64
	// columns hold the greatest value of each 1<<halvings ticks, so that a plot hides no spike.
	columns  [mostColumns]float64
	halvings int
}

// add takes a value that is not negative.
func (s *series) add(value float64) {
	bucket := min((math.Float64bits(max(value, leastBucket))-math.Float64bits(leastBucket))>>bucketShift, buckets-1)
	s.counts[bucket]++
	s.greatest[bucket] = max(s.greatest[bucket], value)

	if s.length>>s.halvings == mostColumns {
		for i := range mostColumns / 2 {
			s.columns[i] = max(s.columns[2*i], s.columns[2*i+1])
		}
		clear(s.columns[mostColumns/2:])
		s.halvings++
	}
	column := &s.columns[s.length>>s.halvings]
	*column = max(*column, value)
	s.length, s.sum = s.length+1, s.sum+value
}

// percentile returns a value that a share of the values do not exceed, within 1/64 of the least such.
func (s *series) percentile(share float64) float64 {
	left := int(math.Ceil(share * float64(s.length)))
	for bucket, count := range &s.counts {
		if left -= int(count); left <= 0 {
			return s.greatest[bucket]
		}
	}
	return 0
}

func (s *series) peak() float64 { return s.percentile(1) }

func (s *series) mean() float64 { return s.sum / float64(max(s.length, 1)) }

func (s *series) spread() Spread {
	return Spread{s.percentile(0.5), s.percentile(0.95), s.percentile(0.99), s.peak()}
}

// outline returns the columns that are in use.
func (s *series) outline() []float64 {
	return s.columns[:(s.length+1<<s.halvings-1)>>s.halvings]
}
