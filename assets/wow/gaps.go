package wow

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/overland-engine/overland/assets"
)

// faultsListed is the most files that each get a line for being unreadable.
const faultsListed = 5

type gapKind int

const (
	tileGap gapKind = iota
	textureGap
	wmoGap
	groupGap
	gapKinds
)

var gapWords = [gapKinds]struct{ noun, effect string }{
	tileGap:    {"tile", "no ground"},
	textureGap: {"texture", "grey"},
	wmoGap:     {"WMO", "a placeholder"},
	groupGap:   {"WMO group", "left out"},
}

// gaps is the files that a map or a model does without, by kind and normalised name.
type gaps [gapKinds]map[string]gap

type gap struct {
	name  string
	cause error
}

// add does nothing for a nil cause.
func (g *gaps) add(kind gapKind, name string, cause error) {
	key := assets.NormalisePath(name)
	if _, known := g[kind][key]; known || cause == nil {
		return
	}
	if g[kind] == nil {
		g[kind] = map[string]gap{}
	}
	g[kind][key] = gap{name, cause}
}

func (g *gaps) merge(other *gaps) {
	for kind := range gapKinds {
		for _, each := range other[kind] {
			g.add(kind, each.name, each.cause)
		}
	}
}

// summary returns one line on all that is missing, or nothing.
func (g *gaps) summary() []string {
	var parts []string
	for kind, words := range gapWords {
		if absent, _ := g.split(gapKind(kind)); len(absent) > 0 {
			name := baseName(absent[0].name)
			if len(absent) > 1 {
				name = "such as " + name
			}
			parts = append(parts, fmt.Sprintf("%s (%s; %s)", english.Plural(len(absent), words.noun, words.noun+"s"), name, words.effect))
		}
	}
	if parts == nil {
		return nil
	}
	return []string{"missing " + strings.Join(parts, ", ")}
}

// faults returns a line for each of the first few files that are there but cannot be read.
func (g *gaps) faults() (lines []string) {
	for kind, words := range gapWords {
		_, broken := g.split(gapKind(kind))
		for _, each := range broken {
			lines = append(lines, fmt.Sprintf("%v (until then: %s)", each.cause, words.effect))
		}
	}
	if more := len(lines) - faultsListed; more > 1 {
		lines = append(lines[:faultsListed], fmt.Sprintf("%d more files cannot be read", more))
	}
	return lines
}

func (g *gaps) split(kind gapKind) (absent, broken []gap) {
	for _, key := range slices.Sorted(maps.Keys(g[kind])) {
		if each := g[kind][key]; errors.Is(each.cause, assets.ErrAbsent) {
			absent = append(absent, each)
		} else {
			broken = append(broken, each)
		}
	}
	return absent, broken
}

func baseName(path string) string { return path[strings.LastIndexAny(path, `\/`)+1:] }
