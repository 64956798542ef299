package game

import (
	"testing"
	"time"
)

// play runs a machine for some minutes, and returns the last height and how often it changed.
func play(r *resolution, minutes time.Duration, frameAt func(height int) time.Duration) (height, changes int) {
	for elapsed := time.Duration(0); elapsed < minutes*time.Minute; {
		if now := r.heightOf(1080); now != height {
			height, changes = now, changes+1
		}
		frame := max(frameAt(height), time.Second/60)
		r.observe(frame, 1080)
		elapsed += frame
	}
	return height, changes - 1
}

func fillBound(atFullSize time.Duration) func(int) time.Duration {
	return func(height int) time.Duration { return atFullSize * time.Duration(height*height) / (1080 * 1080) }
}

func TestResolutionHoldsTheFrameRateAndNoMore(t *testing.T) {
	for name, machine := range map[string]struct {
		frameAt     func(int) time.Duration
		least, most int
	}{
		"a GPU":             {fillBound(5 * time.Millisecond), 1080, 1080},
		"a weak GPU":        {fillBound(40 * time.Millisecond), 650, 870},
		"software":          {fillBound(230 * time.Millisecond), 360, 450},
		"a swamped machine": {fillBound(3 * time.Second), 240, 240},
		"slow software":     {fillBound(490 * time.Millisecond), 240, 360},
	} {
		var r resolution
		play(&r, 1, machine.frameAt)
		if height, changes := play(&r, 2, machine.frameAt); height < machine.least || height > machine.most || changes > 6 {
			t.Errorf("%s ends at %d rows, after %d changes in its last two minutes", name, height, changes)
		}
	}
}

func TestResolutionReturnsWhenTheLoadPasses(t *testing.T) {
	var r resolution
	play(&r, 1, fillBound(100*time.Millisecond))
	if height, _ := play(&r, 2, fillBound(time.Millisecond)); height != 1080 {
		t.Errorf("it ends at %d rows", height)
	}
}

func TestASlowDisplayKeepsItsResolution(t *testing.T) {
	var r resolution
	full, frames := 0, 0
	play(&r, 5, func(height int) time.Duration {
		if frames++; height == 1080 {
			full++
		}
		return time.Second / 30
	})
	if full < frames*9/10 {
		t.Errorf("at a fixed 30 Hz, %d of %d frames were at full size", full, frames)
	}
}
