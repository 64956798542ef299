// Package examples_test runs each example's real main function: those with a window as Ebitengine's
// guests, whose ticks, input and screen a test holds.
package examples_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/exp/vmhost"

	"github.com/overland-engine/overland/internal/testing/pixeltest"
)

var loop pixeltest.Loop

func TestMain(m *testing.M) { os.Exit(loop.Main(m)) }

const (
	width, height = 320, 180
	// patience only keeps a broken example from hanging the test.
	patience = 3 * time.Minute
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// command builds an example, to be run in an empty folder.
func command(t *testing.T, name string, arguments ...string) *exec.Cmd {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "example.exe")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-tags=ebitenginevmguest", "-ldflags=-s -w", "-o", binary, "./"+name).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	run := exec.CommandContext(t.Context(), binary, arguments...)
	run.Dir = t.TempDir()
	return run
}

type guest struct {
	*vmhost.GuestSession
	t      *testing.T
	screen *ebiten.Image
	log    string
}

func start(t *testing.T, name string) *guest {
	loop.Need(t)
	run := command(t, name)
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	defer listener.Close()
	endpoint, err := vmhost.EndpointURLFromAddr(listener.Addr())
	must(t, err)
	g := &guest{t: t, screen: ebiten.NewImage(width, height), log: filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(g.log)
	must(t, err)
	defer log.Close()
	run.Env, run.Stderr = append(os.Environ(), "EBITENGINE_VM_ENDPOINT="+endpoint), log
	must(t, run.Start())
	t.Cleanup(func() { _ = run.Wait() }) // the test's context has killed it
	must(t, listener.SetDeadline(time.Now().Add(patience)))
	connection, err := listener.Accept()
	if err != nil {
		t.Fatalf("%v\n%s", err, g.said())
	}
	g.GuestSession, err = vmhost.NewGuestSession(connection, nil)
	must(t, err)
	t.Cleanup(func() { g.Close() })
	must(t, g.SetOutsideScreen(g.screen))
	return g
}

func (g *guest) said() []byte {
	text, err := os.ReadFile(g.log)
	must(g.t, err)
	return text
}

// until plays until a frame passes a test, and returns it. go test -artifacts keeps the last frame.
func (g *guest) until(what string, done func(frame *image.RGBA) bool) *image.RGBA {
	g.t.Helper()
	frame := image.NewRGBA(g.screen.Bounds())
	defer func() {
		var encoded bytes.Buffer
		must(g.t, png.Encode(&encoded, frame))
		must(g.t, os.WriteFile(filepath.Join(g.t.ArtifactDir(), what+".png"), encoded.Bytes(), 0o666))
	}()
	for began := time.Now(); time.Since(began) < patience && g.Err() == nil; loop.NextFrame() {
		g.AdvanceTicks(4)
		g.AdvanceFrame()
		if g.WaitFrame() && g.CompositeFrame() {
			if g.screen.ReadPixels(frame.Pix); done(frame) {
				return frame
			}
		}
	}
	g.t.Fatalf("it never came about that %s: %v\n%s", what, g.Err(), g.said())
	return nil
}

// share returns how much of an area has colours of some sort.
func share(frame *image.RGBA, area image.Rectangle, is func(c color.RGBA) bool) float64 {
	found := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if is(frame.RGBAAt(x, y)) {
				found++
			}
		}
	}
	return float64(found) / float64(area.Dx()*area.Dy())
}
