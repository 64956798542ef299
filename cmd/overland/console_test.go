package main

import (
	"bytes"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheProgressBarIsOnlyWrittenToATerminal(t *testing.T) {
	for _, isTerminal := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			var messages bytes.Buffer
			c := &console{messages: &messages, isTerminal: isTerminal}
			for done := range 11 {
				c.progress(done, 10)
				time.Sleep(time.Second)
			}
			if hasOutput := messages.Len() > 0; hasOutput != isTerminal {
				t.Errorf("isTerminal = %v, output = %q", isTerminal, messages.String())
			}
		})
	}
}
