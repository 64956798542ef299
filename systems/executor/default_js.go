package executor

import "syscall/js"

// Default returns the executor that suits the platform: [Sliced] in a browser, and else a [Pool].
func Default() Executor { return Sliced(yieldToBrowser) }

// yieldToBrowser waits for a message, which goes to the back of the browser's queue of tasks. A sleep
// would not do: Go keeps the thread if the timer expires while other goroutines run, and browsers
// stretch short timers to 4 ms.
func yieldToBrowser() {
	arrived := make(chan struct{})
	listener := js.FuncOf(func(js.Value, []js.Value) any {
		close(arrived)
		return nil
	})
	defer listener.Release()
	channel := js.Global().Get("MessageChannel").New()
	receiver := channel.Get("port1")
	defer receiver.Call("close")
	receiver.Call("addEventListener", "message", listener)
	receiver.Call("start")
	channel.Get("port2").Call("postMessage", nil)
	<-arrived
}
