// Package pixeltest runs a package's tests inside Ebitengine's real game loop, where they can draw
// and read pixels.
package pixeltest

import (
	"errors"
	"fmt"
	"image/color"
	"os"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/internal/display"
)

// RequireVariable names the environment variable that, when set, turns skipping for want of a
// display into failing.
const RequireVariable = "OVERLAND_REQUIRE_PIXELS"

// Loop is a test binary's game loop. The zero value is ready for [Loop.Main].
type Loop struct {
	// unavailable is why there is no loop.
	unavailable error
	// The tests hold the loop inside one Update until they send on resume.
	resume, paused chan struct{}
	finished       chan int
	code           int
}

// Main runs the tests, for TestMain. With no display it starts Xvfb.
func (l *Loop) Main(m *testing.M) int {
	stop, err := display.Ensure()
	if err != nil {
		l.unavailable = err
		return m.Run()
	}
	defer stop()
	l.resume, l.paused, l.finished = make(chan struct{}), make(chan struct{}), make(chan int)
	go func() {
		<-l.paused
		l.finished <- m.Run()
	}()
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetVsyncEnabled(false)
	ebiten.SetWindowSize(64, 64)
	if err := ebiten.RunGame(game{l}); err != nil {
		fmt.Fprintf(os.Stderr, "the game loop failed: %v\nwithout OpenGL, try: %s\n", err, display.InstallCommand)
		return 1
	}
	return l.code
}

// Need skips a test if there is no loop.
func (l *Loop) Need(t testing.TB) {
	t.Helper()
	skipUnless(t, l.unavailable)
}

// NeedDisplay starts Xvfb for one test whose child processes draw, or skips the test.
func NeedDisplay(t testing.TB) {
	t.Helper()
	t.Setenv("DISPLAY", os.Getenv("DISPLAY")) // so that it is put back
	stop, err := display.Ensure()
	skipUnless(t, err)
	t.Cleanup(stop)
}

func skipUnless(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, display.ErrNoXvfb) && os.Getenv(RequireVariable) == "" {
		t.Skip("pixel test skipped:", err)
	} else if err != nil {
		t.Fatal(err)
	}
}

// NextFrame lets the loop end its frame and begin another.
func (l *Loop) NextFrame() {
	l.resume <- struct{}{}
	<-l.paused
}

type game struct{ *Loop }

func (g game) Update() error {
	g.paused <- struct{}{}
	select {
	case <-g.resume:
		return nil
	case g.code = <-g.finished:
		return ebiten.Termination
	}
}

// Draw touches the screen, because Ebitengine sleeps through a frame that does not.
func (game) Draw(screen *ebiten.Image) { screen.Fill(color.Black) }

func (game) Layout(int, int) (width, height int) { return 64, 64 }
