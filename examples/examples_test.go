package examples_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets/pack"
	"github.com/overland-engine/overland/caches"
)

var whole, top, bottom = image.Rect(0, 0, width, height), image.Rect(0, 0, width, 10), image.Rect(0, height*2/3, width, height)

func sky(c color.RGBA) bool    { return c.B > 180 && c.B > c.G && c.G > c.R }
func grass(c color.RGBA) bool  { return c.G > c.R && int(c.G) > int(c.B)+20 }
func sand(c color.RGBA) bool   { return c.R > c.G && int(c.G) > int(c.B)+30 }
func blue(c color.RGBA) bool   { return int(c.B) > 2*int(c.G) && c.B > 60 }
func red(c color.RGBA) bool    { return int(c.R) > 4*int(c.G) && c.R > 80 }
func yellow(c color.RGBA) bool { return c.R > 245 && c.G > 220 && c.B < 30 }

func landscape(frame *image.RGBA) bool {
	return share(frame, top, sky) > 0.3 && share(frame, bottom, grass) > 0.2
}

func TestAWorldTakesTwentyLinesAndASystemTenMore(t *testing.T) {
	lines := func(name string) []string {
		text, err := os.ReadFile(name + "/main.go")
		must(t, err)
		return slices.Collect(strings.Lines(string(text)))
	}
	minimal, withSystem := lines("minimal"), lines("residency")
	if len(minimal) > 20 || len(withSystem) > len(minimal)+10 {
		t.Errorf("they take %d and %d lines", len(minimal), len(withSystem))
	}
	for _, line := range minimal {
		if !slices.Contains(withSystem, line) {
			t.Errorf("the second lacks %q", line)
		}
	}
}

func TestMinimalShowsTheSampleAndObeysTheKeys(t *testing.T) {
	g := start(t, "minimal")
	g.until("it shows land under a sky", landscape)
	g.PressKey(ebiten.KeyArrowUp)
	g.until("it looks up", func(frame *image.RGBA) bool { return share(frame, whole, sky) > 0.98 })
}

func TestResidencyLogsPlacements(t *testing.T) {
	g := start(t, "residency")
	g.until("ten have streamed in", func(*image.RGBA) bool { return bytes.Count(g.said(), []byte("streamed in: placement")) >= 10 })
}

func TestSourceShowsAnObeliskInTheDunes(t *testing.T) {
	g := start(t, "source")
	g.until("both are there", func(frame *image.RGBA) bool {
		return share(frame, bottom, sand) > 0.8 && share(frame, whole, blue) > 0.001
	})
	if said := g.said(); len(said) > 0 {
		t.Errorf("it said %s", said)
	}
}

func TestServerWalksEveryPlayerWithinItsBudgetWithNoDisplay(t *testing.T) {
	run := command(t, "server")
	run.Env = append(os.Environ(), "DISPLAY=")
	output, err := run.CombinedOutput()
	must(t, err)
	var players, loads, peak, budget int
	if _, err := fmt.Sscanf(string(output), "%d players arrived after %d loads, in %d of %d MiB", &players, &loads, &peak, &budget); err != nil || players != 100 || peak > budget {
		t.Errorf("it said %s", output)
	}
}

func TestCustomStreamsDialogueByPathUnderItsOwnEvictionPolicy(t *testing.T) {
	output, err := command(t, "custom").CombinedOutput()
	must(t, err)
	// The built-in policy would evict nothing this soon. The miller's dialogue is kept for the way back.
	const expected = `loaded dialogue/smith.txt
Smith: Mind the sparks.
loaded dialogue/miller.txt
Miller: No wind today.
evicted dialogue/smith.txt
loaded dialogue/guard.txt
Guard: Move along.
Miller: No wind today.
evicted dialogue/guard.txt
loaded dialogue/smith.txt
Smith: Mind the sparks.
`
	if strings.ReplaceAll(string(output), "\r", "") != expected {
		t.Errorf("output:\n%s\nexpected:\n%s", output, expected)
	}
}

func TestPackedShowsItsIslandWithNoFilesBesideIt(t *testing.T) {
	start(t, "packed").until("it shows a green hill", func(frame *image.RGBA) bool { return share(frame, whole, grass) > 0.01 })
}

func TestTheEmbeddedPackIsWhatItsGeneratorMakes(t *testing.T) {
	dir := t.TempDir()
	must(t, command(t, "packed/generate", dir).Run())
	fresh, err := pack.Open(os.DirFS(dir), dir)
	must(t, err)
	kept, err := pack.Open(os.DirFS(filepath.Join("packed", "island")), "island")
	must(t, err)
	want, err := fresh.Terrain.Heights(t.Context(), caches.RootKey)
	must(t, err)
	got, err := kept.Terrain.Heights(t.Context(), caches.RootKey)
	must(t, err)
	if fresh.Info != kept.Info || *got != *want {
		t.Error("it is stale: run go generate ./examples/packed")
	}
}

func TestEmbeddedDrawsBesideItsHostsSidebar(t *testing.T) {
	frame := start(t, "embedded").until("it shows land under a sky", landscape)
	if share(frame, image.Rect(0, 20, 120, height), func(c color.RGBA) bool { return c == color.RGBA{32, 36, 48, 255} }) != 1 {
		t.Error("the sidebar was drawn over")
	}
}

func TestGatherBuildsAndCollects(t *testing.T) {
	g := start(t, "gather")
	still := 0
	g.until("the cart stands among sparks", func(frame *image.RGBA) bool {
		if still++; share(frame, whole, red) < 0.002 || share(frame, whole, yellow) == 0 {
			still = 0
		}
		return still > 30
	})
	g.MoveCursor(220, 150)
	for _, built := range []bool{true, false} {
		g.PressMouseButton(ebiten.MouseButtonLeft)
		g.until(fmt.Sprint("whether a cairn stands is ", built), func(frame *image.RGBA) bool { return share(frame, bottom, blue) > 0.005 == built })
		g.ReleaseMouseButton(ebiten.MouseButtonLeft)
		g.AdvanceTicks(30)
		g.MoveCursor(220, 135)
	}

	// The score's digits are the only pure text colour in that corner.
	digits := func(frame *image.RGBA) float64 {
		return share(frame, image.Rect(0, 0, 160, 40), func(c color.RGBA) bool { return c == color.RGBA{0xfb, 0xf6, 0xea, 255} })
	}
	before := digits(g.until("the score shows", func(frame *image.RGBA) bool { return digits(frame) > 0 }))
	g.PressKey(ebiten.KeyW)
	g.until("the score changes", func(frame *image.RGBA) bool { return digits(frame) != before })
}
