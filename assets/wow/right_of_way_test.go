package wow

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestYieldingWaitsForEarlierLoadsAndNotForLaterOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var near rightOfWay
		var passed atomic.Bool
		releaseEarlier := near.take()
		go func() { passed.Store(near.yield(t.Context()) == nil) }()
		if synctest.Wait(); passed.Load() {
			t.Error("it passed an earlier load")
		}
		defer near.take()()
		releaseEarlier()
		if synctest.Wait(); !passed.Load() {
			t.Error("it waits for a later load")
		}
	})
}
