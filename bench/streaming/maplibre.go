package main

import (
	"context"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json/v2"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/overland-engine/overland/internal/testing/chromium"
)

const mapLibreVersion = "6.23.1"

// installMapLibre returns the folder of MapLibre's scripts, which npm puts in the user's cache once.
func installMapLibre(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "overland-bench", "maplibre-"+mapLibreVersion)
	scripts := filepath.Join(prefix, "node_modules", "maplibre-gl", "dist")
	if _, err := os.Stat(scripts); err == nil {
		return scripts, nil
	}
	npm := exec.CommandContext(ctx, "npm", "install", "--prefix", prefix, "--no-save", "--ignore-scripts", "--no-audit", "--no-fund", "maplibre-gl@"+mapLibreVersion)
	npm.Stdout, npm.Stderr = os.Stderr, os.Stderr
	if err := npm.Run(); err != nil {
		return "", fmt.Errorf("npm cannot install MapLibre: %w", err)
	}
	return scripts, nil
}

// runMapLibre carries out a plan in a new browser, with no tile in its cache. Starting that, loading
// MapLibre's script and starting its worker are not timed.
func runMapLibre(ctx context.Context, p plan, trusted *x509.Certificate) (result outcome, err error) {
	key := sha256.Sum256(trusted.RawSubjectPublicKeyInfo)
	browser, stop, err := chromium.Start(ctx, chromedp.UserDataDir(p.Shaders),
		chromedp.Flag("ignore-certificate-errors-spki-list", base64.StdEncoding.EncodeToString(key[:])))
	if err != nil {
		return result, err
	}
	defer stop()
	t := &tab{ctx: browser, plan: p}
	_, t.err = chromedp.Call(browser, network.ClearBrowserCache, cdp.Empty{})
	run(t, chromedp.EmulateViewport(width, height))
	run(t, chromedp.Navigate(p.Server+"/page/"))
	t.call(nil, "setScene", map[string]any{
		"FieldOfView": fieldOfView, "DegreesDown": degreesDown, "Bounds": bounds, "TileSide": tileSide, "DeepestZoom": deepestZoom,
		"RootPixelMetres": pixelMetres(0), "RequestsAtOnce": requestsAtOnce, "ProbeColumns": probeColumns, "ProbeRows": probeRows,
	})
	time.Sleep(rest) // for the browser to finish starting
	t.arrive(&result.Cold, start, "start")
	if p.FlightNanoseconds > 0 {
		result.Frames = t.fly()
	}
	t.arrive(new(arrival), flown(1), "")
	if p.Watch {
		t.arrive(&result.Turn, turned(), "turn")
	}
	t.arrive(&result.Teleport, teleport, "teleport")
	return result, t.err
}

// tab does nothing more after its first error.
type tab struct {
	ctx  context.Context
	plan plan
	err  error
}

func run[T any](t *tab, action chromedp.Action[T]) (result T) {
	if t.err == nil {
		result, t.err = chromedp.Run(t.ctx, action)
	}
	return result
}

// call awaits a function of the page, and adds what it returns to result.
func (t *tab) call(result any, function string, arguments ...any) {
	list, _ := json.Marshal(arguments) // They are all plain data.
	answer := run(t, chromedp.Evaluate[string](
		fmt.Sprintf("(async () => JSON.stringify(await bench.%s(...%s) ?? null))()", function, list), chromedp.EvalAwaitPromise))
	if t.err == nil && result != nil {
		t.err = json.Unmarshal([]byte(answer), result)
	}
}

func (t *tab) arrive(a *arrival, at pose, view string) {
	t.call(a, "arrive", at, t.plan.Watch)
	if view != "" && !t.plan.Watch {
		t.call(a, "detail")
		if t.plan.Shots != "" {
			if shot := run(t, chromedp.CaptureScreenshot()); t.err == nil {
				t.err = os.WriteFile(filepath.Join(t.plan.Shots, view+"-maplibre.png"), shot, 0o666)
			}
		}
	}
	time.Sleep(rest)
}

// fly leaves out what MapLibre's main thread does between frames, such as taking in tiles.
func (t *tab) fly() (frames []frame) {
	var spans []chromium.Span
	spans, t.err = chromium.Trace(t.ctx, func() error {
		t.call(nil, "fly", flown(0), flown(1), time.Duration(t.plan.FlightNanoseconds).Milliseconds())
		return t.err
	})
	for _, s := range spans {
		if s.Name == "FireAnimationFrame" {
			frames = append(frames, frame{Wall: s.Length / 1000, Busy: s.Busy / 1000})
		}
	}
	return frames
}
