//go:build !js

package chromium

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/tracing"
	"github.com/chromedp/chromedp"
)

// Start returns the context of a browser that draws in software and reaches
// only loopback. It passes --no-sandbox only as root, as chromedp does by itself.
func Start(ctx context.Context, more ...chromedp.ExecAllocatorOption) (browser context.Context, stop func(), err error) {
	browser, stop = chromedp.NewContext(ctx, chromedp.WithAllocatorOptions(append([]chromedp.ExecAllocatorOption{
		chromedp.ExecPath("chromium"),
		chromedp.Flag("use-angle", "swiftshader"),
		chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("disable-gpu-watchdog", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	}, more...)...))
	if err := chromedp.Do(browser); err != nil {
		stop()
		return nil, nil, err
	}
	return browser, stop, nil
}

// Span is an event of the timeline, in microseconds.
type Span struct {
	Name   string  `json:"name"`
	Start  float64 `json:"ts"`
	Length float64 `json:"dur"`
	// Busy is the thread's own processor time, so drawing in software on the same cores does not count.
	Busy float64 `json:"tdur"`
}

// Trace returns the timeline of some work in a tab.
func Trace(tab context.Context, work func() error) (spans []Span, err error) {
	ctx, stopListening := context.WithCancel(tab)
	defer stopListening()
	complete := make(chan struct{})
	err = chromedp.Listen(ctx, func(event any) {
		switch event := event.(type) {
		case *tracing.EventDataCollected:
			for _, text := range event.Value {
				var s Span
				if json.Unmarshal(text, &s, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) == nil {
					spans = append(spans, s)
				}
			}
		case *tracing.EventTracingComplete:
			close(complete)
		}
	})
	if err == nil {
		_, err = chromedp.Call(ctx, tracing.Start, tracing.StartParams{
			TraceConfig: &tracing.TraceConfig{IncludedCategories: []string{"devtools.timeline", "v8.execute"}},
		})
	}
	if err == nil {
		err = work()
	}
	if err == nil {
		_, err = chromedp.Call(ctx, tracing.End, cdp.Empty{})
	}
	if err != nil {
		return nil, err
	}
	select {
	case <-complete:
		return spans, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
