package main

import (
	"io"
	"regexp"
	"strings"
	"testing"
)

func TestVersionIsOneLine(t *testing.T) {
	if out := newFolder(t).succeed("--version").out; !regexp.MustCompile(`^overland \S+ go\S+ \w+/\w+\n$`).MatchString(out) {
		t.Errorf("it printed %q", out)
	}
}

func TestEveryHelpHasExamplesThatParse(t *testing.T) {
	f, example := newFolder(t), regexp.MustCompile(`(?m)^ +overland (.*)$`)
	for _, command := range []string{"", "play", "bake", "info", "shot", "traverse"} {
		found := example.FindAllStringSubmatch(f.succeed(strings.Fields(command+" --help")...).out, -1)
		if len(found) < 2 {
			t.Errorf("overland %s --help has %d examples", command, len(found))
		}
		for _, line := range found {
			if _, err := newParser(t.Context(), &console{out: io.Discard, messages: io.Discard}).Parse(strings.Fields(line[1])); err != nil {
				t.Errorf("overland %s: %v", line[1], err)
			}
		}
	}
}
