// Package models builds the sample's buildings and trees.
//
// A design is one function that builds a model at whatever detail it is asked for. The ground is at
// y = 0 and the front faces +z.
package models

import (
	"slices"
	"sync"

	"github.com/overland-engine/overland/assets"
)

// Kind groups the models that can stand in for one another.
type Kind int

// The kinds of model.
const (
	Cottage Kind = iota
	Townhouse
	Inn
	Barn
	Church
	Windmill
	Well
	Stall
	Haystack
	Tower
	Lighthouse
	Keep
	Ruin
	Beacon
	Bridge
	Tree
	Poplar
	BroadleafGrove
	MixedGrove
	ConiferGrove
	kindCount
)

type design struct {
	name  string
	kind  Kind
	build func(*builder)
}

// Catalogue holds every model. It is safe to use from many goroutines.
type Catalogue struct {
	Entries []*Entry
	byKind  [kindCount][]*Entry
	pixels  [surfaceCount]func() []uint8
}

// NewCatalogue lists the models. Each is built when it is first needed.
func NewCatalogue() *Catalogue {
	c := new(Catalogue)
	for s := range surfaceCount {
		c.pixels[s] = sync.OnceValue(s.paint)
	}
	for _, d := range slices.Concat(dwellings(), villageWorks(), strongholds(), ruins(), beacons(), bridges(), trees(), groves()) {
		e := newEntry(d)
		c.Entries, c.byKind[d.kind] = append(c.Entries, e), append(c.byKind[d.kind], e)
	}
	return c
}

// Of returns the models of one kind.
func (c *Catalogue) Of(kind Kind) []*Entry { return c.byKind[kind] }

// Model returns a copy of the model at a path, or nil if there is none. It calls yield where it may pause.
func (c *Catalogue) Model(path string, yield func()) *assets.Model {
	path = assets.NormalisePath(path)
	at := slices.IndexFunc(c.Entries, func(e *Entry) bool { return e.path == path })
	if at < 0 {
		return nil
	}
	return c.Entries[at].model(func(s surface) []uint8 { return slices.Clone(c.pixels[s]()) }, yield)
}
