//go:build !race && !js

package main

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/overland-engine/overland/internal/testing/chromium"
	"github.com/overland-engine/overland/internal/testing/tooltest"
)

// patience ends a test that would otherwise hang. Nothing waits it out.
const patience = 5 * time.Minute

// startChromium returns the context of a headless browser that draws in software.
func startChromium(tb testing.TB) context.Context {
	if testing.Short() {
		tb.Skip("a browser is slow")
	}
	tooltest.Need(tb, "chromium", "chromium")
	// The browser outlives the test's context so that it can close in good order.
	browser, stop, err := chromium.Start(context.WithoutCancel(tb.Context()))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(stop)
	return browser
}

// tab fails its test when an action does.
type tab struct {
	tb  testing.TB
	ctx context.Context
}

// openTab logs the console of a new tab, which closes with the test.
func openTab(browser context.Context, tb testing.TB, width, height int64) tab {
	ctx, closeTab := chromedp.NewContext(browser)
	ctx, cancel := context.WithTimeout(ctx, patience)
	console, logged := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(logged)
		for message, err := range console {
			if err == nil {
				tb.Log(message)
			}
		}
	}()
	tb.Cleanup(func() {
		closeTab()
		cancel()
		<-logged
	})
	opened := tab{tb, ctx}
	do(opened, chromedp.EmulateViewport(width, height))
	return opened
}

func do[T any](t tab, action chromedp.Action[T]) T {
	t.tb.Helper()
	result, err := chromedp.Run(t.ctx, action)
	t.must(err)
	return result
}

func (t tab) must(err error) {
	t.tb.Helper()
	if err != nil {
		t.tb.Fatal(err)
	}
}

// visit opens a page, and waits until it has settled or failed. It returns the page's visible text.
func (t tab) visit(address, wantState string) string {
	t.tb.Helper()
	do(t, chromedp.Navigate(address))
	state := do(t, chromedp.Poll[string](`["settled", "failed"].find((state) => state === document.body.dataset.state)`,
		chromedp.WithPollingMutation(), chromedp.WithPollingTimeout(0)))
	text := do(t, chromedp.Evaluate[string]("document.body.innerText"))
	if state != wantState {
		t.tb.Fatalf("the page has %s: %s", state, text)
	}
	return text
}

// picture also keeps the screenshot as an artifact of the test.
func (t tab) picture() image.Image {
	t.tb.Helper()
	data := do(t, chromedp.CaptureScreenshot())
	picture, err := png.Decode(bytes.NewReader(data))
	t.must(err)
	t.must(os.WriteFile(filepath.Join(t.tb.ArtifactDir(), "page.png"), data, 0o666))
	return picture
}
