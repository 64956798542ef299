//go:build !js

package executor

// Default returns the executor that suits the platform: [Sliced] in a browser, and else a [Pool].
func Default() Executor { return new(Pool) }
