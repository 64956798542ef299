package flight

import "errors"

// ErrExited is the result of work that called runtime.Goexit.
var ErrExited = errors.New("a source ended its goroutine")
