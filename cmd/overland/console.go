package main

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/overland-engine/overland/internal/jsonoptions"
)

// console keeps results on standard output, and progress and messages on standard error.
type console struct {
	out, messages io.Writer
	// isTerminal describes messages.
	isTerminal bool

	mutex sync.Mutex
	bar   *progressbar.ProgressBar
	began time.Time
}

// say prints one line. Neither it nor a progress bar has anywhere to report its own failure.
func (c *console) say(message string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.bar != nil {
		_ = c.bar.Clear()
	}
	fmt.Fprintln(c.messages, "overland:", message)
}

func (c *console) report(problem error) { c.say(problem.Error()) }

// progress shows a progress bar for a bake that takes longer than 300 ms, if standard error is a terminal.
func (c *console) progress(done, total int) {
	if !c.isTerminal {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.began.IsZero() {
		c.began = time.Now()
	}
	if c.bar == nil && done < total && time.Since(c.began) > 300*time.Millisecond {
		c.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(c.messages), progressbar.OptionSetDescription("baking"),
			progressbar.OptionThrottle(200*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	if c.bar != nil {
		if c.bar.GetMax() != total {
			c.bar.ChangeMax(total)
		}
		_ = c.bar.Set(done)
		if done >= total {
			c.bar = nil
		}
	}
}

// result prints a value as JSON, or as it prints itself.
func (c *console) result(value fmt.Stringer, asJSON bool) error {
	if !asJSON {
		_, err := fmt.Fprint(c.out, value)
		return err
	}
	return json.MarshalEncode(jsontext.NewEncoder(c.out, jsonoptions.Marshal, jsontext.WithIndent("  ")), value)
}
