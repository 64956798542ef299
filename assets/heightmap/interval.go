package heightmap

import "math"

// interval spans the values that were added to it, NaN aside.
type interval struct{ low, high float32 }

func emptyInterval() interval {
	return interval{low: float32(math.Inf(1)), high: float32(math.Inf(-1))}
}

func (i *interval) empty() bool { return i.low > i.high }

func (i *interval) add(value float32) {
	if value < i.low {
		i.low = value
	}
	if value > i.high {
		i.high = value
	}
}

func (i *interval) join(other interval) {
	i.low, i.high = min(i.low, other.low), max(i.high, other.high)
}
