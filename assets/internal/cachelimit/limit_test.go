package cachelimit

import (
	"math"
	"slices"
	"testing"
)

func TestTheLimitIsTheSumOfTheLatestPartOfEachField(t *testing.T) {
	var applied []int64
	limit := New(1000, func(bytes int64) { applied = append(applied, bytes) })
	limit.NewKeeper(Terrain).KeepAtMost(10)
	limit.NewKeeper(LiveModels).KeepAtMost(10)
	limit.NewKeeper(Terrain).KeepAtMost(3)
	limit.NewKeeper(LiveModels).KeepAtMost(-1)
	limit.NewKeeper(Imagery).KeepAtMost(math.MaxInt64)
	if expected := []int64{1000, 10, 20, 13, 3, 3 + maxPartBytes}; !slices.Equal(applied, expected) {
		t.Errorf("applied limits = %v, expected %v", applied, expected)
	}
}
