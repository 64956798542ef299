package models

import (
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/overland-engine/overland/assets"
)

// Entry is one model of a catalogue.
type Entry struct {
	// Ref returns what a cell says of the model.
	Ref    func() assets.ModelRef
	path   string
	levels func() []*builder
}

func newEntry(d design) *Entry {
	e := &Entry{path: "sample/" + d.name, levels: sync.OnceValue(d.levels)}
	e.Ref = sync.OnceValue(func() assets.ModelRef {
		model, _ := e.assemble()
		return model.Ref(e.path)
	})
	return e
}

// model returns a copy of the model, with the error of each level measured.
func (e *Entry) model(paint func(surface) []uint8, yield func()) *assets.Model {
	model, used := e.assemble()
	for i, s := range used {
		yield()
		model.Textures[i].Mips = [][]uint8{paint(s)}
	}
	whole := e.levels()[full].triangles()
	for i := range model.Levels {
		level := &model.Levels[i]
		if i > 0 {
			level.Error = max(model.Levels[i-1].Error, deviation(whole, e.levels()[i].triangles(), yield))
		}
		for p := range level.Parts {
			part := &level.Parts[p]
			part.Vertices, part.Indices = slices.Clone(part.Vertices), slices.Clone(part.Indices)
		}
	}
	return model
}

// levels builds the design at each detail that saves triangles.
func (d design) levels() []*builder {
	var levels []*builder
	previous := 0
	for detail := full; detail <= distant; detail++ {
		b, count := &builder{detail: detail, frame: mgl32.Ident4()}, 0
		d.build(b)
		for _, part := range b.parts {
			count += len(part.Indices)
		}
		if detail == full || count < previous {
			levels, previous = append(levels, b), count
		}
	}
	return levels
}

// assemble returns a model that shares the entry's meshes, and the surface of each blank texture.
func (e *Entry) assemble() (*assets.Model, []surface) {
	model := &assets.Model{Levels: make([]assets.Level, len(e.levels()))}
	var used []surface
	for i, b := range e.levels() {
		for s := range surfaceCount {
			part := b.parts[s]
			if len(part.Indices) == 0 {
				continue
			}
			if !slices.Contains(used, s) {
				used, model.Textures = append(used, s), append(model.Textures, s.blank())
			}
			part.Material.Texture = slices.Index(used, s) + 1
			if s == foliage {
				part.Material.Role = assets.Decoration
			}
			model.Levels[i].Parts = append(model.Levels[i].Parts, part)
		}
	}
	return model, used
}
