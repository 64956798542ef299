//go:build !race && !js

package main

import (
	"bufio"
	"image"
	"image/color"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/assets/pack"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/testworld"
)

const (
	width, height = 480, 270
	secret        = "s3cret"
)

func TestInChromium(t *testing.T) {
	browser := startChromium(t)
	packDir := bakeColours(t)
	page, query, _ := strings.Cut(startServing(t, "--pack", packDir), "?")
	host := hostWithKey(t, packDir)
	withPack := func(address string) string { return page + "?pack=" + url.QueryEscape(address) }

	t.Run("sample", func(t *testing.T) {
		tab := openTab(browser, t, width, height)
		if text := tab.visit(page, "settled"); text != "" {
			t.Errorf("the game is covered by %q", text)
		}
		expect(t, tab.picture(),
			sight{"sky", image.Rect(0, 0, width, height/4), 0.1, func(r, g, b int) bool { return b > 190 && b > g+15 && g > r+15 }},
			sight{"grass", image.Rect(0, height/2, width, height), 0.1, func(r, g, b int) bool { return g > r+10 && g > b+25 }},
			sight{"a timbered house", image.Rect(width*85/100, height*4/10, width, height*6/10), 0.2, func(r, g, b int) bool { return 4*r > 5*g && g > b }})
	})

	t.Run("pack", func(t *testing.T) {
		tab := openTab(browser, t, width, height)
		tab.visit(withPack(host+"/open/?key="+secret), "settled")
		expect(t, tab.picture(),
			sight{"red ground", image.Rect(0, height*6/10, width*4/10, height*7/10), 0.9, func(r, g, b int) bool { return r > 2*g && r > 2*b }},
			sight{"green ground", image.Rect(width*6/10, height*6/10, width, height*7/10), 0.9, func(r, g, b int) bool { return g > 2*r && g > 2*b }},
			sight{"a magenta house", image.Rect(0, height/4, width/2, height/2), 0.2, func(r, g, b int) bool { return r > 2*g+20 && b > 2*g+20 }})
	})

	t.Run("the printed address names the local pack", func(t *testing.T) {
		response, err := http.Get(page + strings.TrimPrefix(query, "pack=") + pack.HeaderName)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			t.Errorf("the header of ?%s gave %s", query, response.Status)
		}
	})

	t.Run("errors are text and hold no key", func(t *testing.T) {
		tab := openTab(browser, t, width, height)
		for address, want := range map[string]string{
			host + "/open/?key=wrong-" + secret:                        "403 Forbidden",
			host + "/closed/" + secret + "/":                           "Access-Control-Allow-Origin",
			strings.Replace(host, "//", "//user:"+secret+"@", 1) + "/": "user or password",
			"http://127.0.0.1:99999/" + secret:                         "not a valid URL",
			"<b>" + secret + "</b>":                                    "not a pack",
		} {
			if text := tab.visit(withPack(address), "failed"); !strings.Contains(text, want) || strings.Contains(text, secret) {
				t.Errorf("for %s the page says %q; it should say %q, and not the key", address, text, want)
			}
		}
	})
}

// startServing runs the command until the test ends, and returns the address that it prints.
func startServing(tb testing.TB, arguments ...string) string {
	printed, stdout := io.Pipe()
	status := make(chan int)
	go func() {
		code := run(tb.Context(), append(arguments, "--port", "0"), stdout, tb.Output())
		stdout.Close()
		status <- code
	}()
	tb.Cleanup(func() {
		if code := <-status; code != 0 {
			tb.Errorf("the command ended with status %d", code)
		}
	})
	address, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		tb.Fatal("the command printed no address")
	}
	return strings.TrimSpace(address)
}

// bakeColours writes a pack whose start faces north, with red ground and a magenta house to the
// left, and green ground to the right.
func bakeColours(t *testing.T) string {
	source := testworld.Level(128)
	source.Colour = func(_ caches.TileKey, x, _ float64) [4]uint8 {
		if x < source.StartX {
			return [4]uint8{200, 20, 20, 255}
		}
		return [4]uint8{20, 200, 20, 255}
	}
	source.Baked["house"] = testworld.Textured(4, [4]uint8{255, 0, 255, 255})
	source.Place(1, "house", testworld.House, assets.Transform{Position: [3]float64{source.StartX - 8, 0, source.StartZ - 20}})
	dir := t.TempDir()
	if err := bake.Write(t.Context(), source.World(), dir, bake.Options{}); err != nil {
		t.Fatal(err)
	}
	return dir
}

// hostWithKey serves a folder at /open/ to any origin that has the key. Elsewhere it allows no origin.
func hostWithKey(t *testing.T, dir string) string {
	files := http.FileServer(http.Dir(dir))
	server := httptest.NewServer(http.StripPrefix("/open", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		if referrer := r.Referer(); referrer != "" {
			t.Errorf("the page's address was sent to the host: %s", referrer)
		}
		if r.URL.Query().Get("key") != secret {
			http.Error(w, r.URL.String(), http.StatusForbidden)
			return
		}
		files.ServeHTTP(w, r)
	})))
	t.Cleanup(server.Close)
	return server.URL
}

// sight is something that fills at least a share of an area of the picture.
type sight struct {
	name  string
	area  image.Rectangle
	share float64
	is    func(r, g, b int) bool
}

func expect(t *testing.T, picture image.Image, sights ...sight) {
	t.Helper()
	for _, s := range sights {
		count := 0
		for y := s.area.Min.Y; y < s.area.Max.Y; y++ {
			for x := s.area.Min.X; x < s.area.Max.X; x++ {
				if c := color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA); s.is(int(c.R), int(c.G), int(c.B)) {
					count++
				}
			}
		}
		if share := float64(count) / float64(s.area.Dx()*s.area.Dy()); share < s.share {
			t.Errorf("%s: %.3f of %v, which is less than %g; -artifacts keeps the picture", s.name, share, s.area, s.share)
		}
	}
}
