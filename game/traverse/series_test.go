package traverse

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestASeriesAgreesWithKeepingEveryValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, length := range []int{1, 2, 600, mostColumns, mostColumns + 1, 50_000} {
		s, values := new(series), make([]float64, length)
		for i := range values {
			values[i] = math.Exp(3 * random.NormFloat64())
			s.add(values[i])
		}
		for i, column := range slices.Collect(slices.Chunk(values, 1<<s.halvings)) {
			if s.outline()[i] != slices.Max(column) {
				t.Fatalf("of %d values, column %d is %g, want %g", length, i, s.outline()[i], slices.Max(column))
			}
		}
		slices.Sort(values)
		for _, share := range []float64{0.5, 0.95, 0.99, 1} {
			got, want := s.percentile(share), values[int(math.Ceil(share*float64(length)))-1]
			if _, occurred := slices.BinarySearch(values, got); !occurred || got < want || got > want*65/64 {
				t.Errorf("of %d values, percentile %g is %g, want %g", length, share, got, want)
			}
		}
	}
}
