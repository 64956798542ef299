package game

import "time"

const (
	// Frames are judged this long at a time.
	judgedSpan = 500 * time.Millisecond
	// Slower than smoothFrame lowers the resolution, and quicker than idleFrame tries a higher one.
	smoothFrame, idleFrame = time.Second / 45, time.Second / 56
	// Below fairHeight the picture is poor, so only frames slower than playableFrame go there.
	fairHeight, leastHeight = 360, 240
	playableFrame           = time.Second / 20
	resolutionStep          = 0.8
)

// resolution chooses the height of the picture that holds the frame rate. Detail is measured in
// pixels, so fewer pixels are fewer triangles and tiles too. The zero value is at full size.
type resolution struct {
	// steps counts how many times the picture has been shrunk by resolutionStep.
	steps int

	stalled bool
	frames  int
	elapsed time.Duration
	// before is the frame time when steps was last at undo, while lowering is on trial.
	before time.Duration
	undo   int
	// rest counts the spans for which lowering, and raising, are not tried; patience is the next rest
	// from raising.
	noLowering, noRaising, patience int
}

func (r *resolution) heightOf(screenHeight int) int {
	height := float64(screenHeight)
	for range r.steps {
		height *= resolutionStep
	}
	return max(int(height), min(screenHeight, leastHeight))
}

// observe takes the time between two frames.
func (r *resolution) observe(frame time.Duration, screenHeight int) {
	wasStalled := r.stalled
	if r.stalled = frame > judgedSpan; r.stalled && !wasStalled {
		return // once is a window that was hidden or dragged; twice is a slow machine
	}
	r.frames++
	if r.elapsed += frame; r.elapsed >= judgedSpan {
		r.judge(r.elapsed/time.Duration(r.frames), r.heightOf(screenHeight))
		r.frames, r.elapsed = 0, 0
	}
}

func (r *resolution) judge(frame time.Duration, height int) {
	r.noLowering, r.noRaising = max(r.noLowering-1, 0), max(r.noRaising-1, 0)
	mayLower := float64(height)*resolutionStep >= fairHeight || frame > playableFrame && height > leastHeight
	switch {
	case r.before > 0 && frame < r.before*9/10:
		r.before = 0 // lowering helped
	case r.before > 0 && (r.steps >= r.undo+3 || !mayLower) && frame > smoothFrame:
		// It is not the pixels that are slow: the display is capped, say. Give them back.
		r.steps, r.before, r.noLowering = r.undo, 0, 60
		return
	}
	switch {
	case frame > smoothFrame && mayLower && r.noLowering == 0:
		if r.before == 0 {
			r.before, r.undo = frame, r.steps
		}
		r.steps++
		r.patience = min(2*r.patience+4, 120)
		r.noRaising = r.patience
	case r.steps > 0 && r.noRaising == 0 && (frame < idleFrame || height < fairHeight && frame < playableFrame*2/3):
		r.steps, r.before, r.noRaising = r.steps-1, 0, 2
	}
}
