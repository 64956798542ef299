// Package chromium starts a headless browser for tests and benchmarks, and records its timeline.
package chromium
