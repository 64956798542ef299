//go:build !race && !js

package main

import (
	"cmp"
	"os"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/overland-engine/overland/internal/testing/chromium"
)

// BenchmarkLoading reports for how long Go keeps the browser's thread while the first view loads:
// the sample's, or that of the pack in the folder OVERLAND_PACK.
func BenchmarkLoading(b *testing.B) {
	browser := startChromium(b)
	address := startServing(b, "--pack", os.Getenv("OVERLAND_PACK"))
	t := openTab(browser, b, 640, 360)
	times := map[string][]float64{}
	for b.Loop() {
		do(t, chromedp.Navigate("about:blank")) // or the last visit would be traced too
		spans, err := chromium.Trace(t.ctx, func() error {
			t.visit(address, "settled")
			return nil
		})
		t.must(err)
		addTimes(times, spans)
	}
	t.picture()
	for kind, ms := range times {
		slices.Sort(ms)
		b.ReportMetric(float64(len(ms))/float64(b.N), kind+"-count")
		b.ReportMetric(ms[len(ms)/2], kind+"-median-ms")
		b.ReportMetric(ms[len(ms)*95/100], kind+"-p95-ms")
		b.ReportMetric(ms[len(ms)-1], kind+"-longest-ms")
	}
}

// addTimes files the milliseconds of each call into the page's code by its cause. A message, which
// begins a slice, is the one cause for which the timeline has no event around the call.
func addTimes(times map[string][]float64, spans []chromium.Span) {
	kinds := map[string]string{"FunctionCall": "slice", "FireAnimationFrame": "frame", "TimerFire": "other", "RunMicrotasks": "other"}
	slices.SortFunc(spans, func(a, b chromium.Span) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.Length, a.Length))
	})
	end, loading, playing := 0.0, false, false
	for _, s := range spans {
		kind, known := kinds[s.Name]
		if !known || s.Start < end {
			continue
		}
		end = s.Start + s.Length
		loading = loading || kind == "slice"
		if playing = playing || loading && kind == "frame"; !playing && kind == "other" {
			kind = "start"
		}
		times[kind] = append(times[kind], s.Busy/1000)
	}
}
