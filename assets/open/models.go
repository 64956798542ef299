package open

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/gltf"
	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/assets/internal/packwrite"
	"github.com/overland-engine/overland/assets/internal/parallel"
	"github.com/overland-engine/overland/assets/internal/progress"
	"github.com/overland-engine/overland/assets/modelfile"
	"github.com/overland-engine/overland/assets/reduce"
	"github.com/overland-engine/overland/assets/wow"
	"github.com/overland-engine/overland/internal/fileerror"
)

// modelRecord is one baked model and what it was made from.
type modelRecord struct {
	// Digests has the model's own file first, and then the files that it refers to.
	Digests []fileDigest
	Hash    packformat.Hash
	Bounds  assets.Box
	Bytes   int64
	Notes   []string
}

// modelJob is one of a table's models on its way into the pack.
type modelJob struct {
	modelRecord
	// path is as the table has it, and file is where that leads.
	path, file string
	// fault says why the model has no baked file.
	fault error
}

// placeholderBounds stands for a model that could not be read: a cube on the ground, big enough to see.
func placeholderBounds() assets.Box {
	return assets.Box{Min: mgl64.Vec3{-1, 0, -1}, Max: mgl64.Vec3{1, 2, 1}}
}

// models bakes those that have changed, and returns a reference for each path.
func (b *baker) models(ctx context.Context, paths []string, span progress.Span) (map[string]assets.ModelRef, error) {
	folder := gltf.Folder(filepath.Dir(b.manifest.Placements.Source))
	jobs := make([]modelJob, len(paths))
	var stale []*modelJob
	for i, path := range paths {
		job := &jobs[i]
		job.path = path
		if job.file, job.fault = folder.Resolve(path); job.fault != nil {
			b.seen.addMissing(folder, path)
			continue
		}
		job.Digests = b.hashInputs(job.file)
		if last := b.last.Models[assets.NormalisePath(path)]; b.isModelCurrent(job, last) {
			job.modelRecord = last
		} else {
			stale = append(stale, job)
		}
	}
	if err := b.bakeModels(ctx, stale, span); err != nil {
		return nil, err
	}

	refs, files := map[string]assets.ModelRef{}, map[string]packformat.Hash{}
	b.next.Models = map[string]modelRecord{}
	for i := range jobs {
		job := &jobs[i]
		if b.seen.reopening {
			b.keepIfBroken(job)
		}
		if job.fault != nil {
			refs[job.path] = assets.ModelRef{Path: job.path, Bounds: placeholderBounds()}
			b.notes = append(b.notes, fmt.Sprintf("%v; a placeholder replaces the model", job.fault))
			b.readErrors = append(b.readErrors, job.fault)
			continue
		}
		for _, note := range job.Notes {
			if isReadErrorNote(note) {
				b.readErrors = append(b.readErrors, fmt.Errorf("%s: %s", job.file, note))
			}
		}
		name := assets.NormalisePath(job.path)
		refs[job.path] = assets.ModelRef{Path: job.path, Bounds: job.Bounds, Bytes: job.Bytes}
		b.next.Models[name], files[name] = job.modelRecord, job.Hash
	}
	b.noteOnce(jobs)
	var err error
	b.next.ModelIndex, err = b.run(b.last.ModelIndex, fingerprint(files), func(result *stage) (err error) {
		result.Top, err = b.writer.Models(files)
		return err
	})
	b.header.Models = b.next.ModelIndex.Top
	return refs, err
}

// keepIfBroken gives a model that a save has broken its last baked form. That keeps its old digests, so
// the files are tried again at each opening.
func (b *baker) keepIfBroken(job *modelJob) {
	last, wasGood := b.last.Models[assets.NormalisePath(job.path)]
	fault := job.fault
	if note := newTextureFault(job.Notes, last.Notes); fault == nil && note != "" {
		fault = fmt.Errorf("%s: %s", job.file, note)
	}
	if wasGood && fault != nil {
		job.modelRecord, job.file, job.fault = last, last.Digests[0].Path, nil
		b.notes = append(b.notes, fmt.Sprintf("%v; the model keeps the previous version", fault))
	}
}

// newTextureFault looks among a model's notes, since one is still read when a texture cannot be.
func newTextureFault(notes, earlier []string) string {
	if index := slices.IndexFunc(notes, isReadErrorNote); index >= 0 && !slices.ContainsFunc(earlier, isReadErrorNote) {
		return notes[index]
	}
	return ""
}

// isReadErrorNote reports whether a model's warning is about a file that is missing or cannot be read.
func isReadErrorNote(note string) bool {
	return strings.HasPrefix(note, "texture ") && strings.Contains(note, ": ") || strings.HasPrefix(note, "missing ")
}

// isModelCurrent reports whether last was baked from the current content of job's files.
func (b *baker) isModelCurrent(job *modelJob, last modelRecord) bool {
	if len(last.Digests) == 0 || last.Digests[0] != job.Digests[0] {
		return false
	}
	var paths []string
	// A new file may take precedence over a recorded one. A WMO searches many directories for each texture.
	if b.options.Revalidate || wow.IsModel(job.file) {
		paths = listDependencies(job.file)
	} else {
		for _, digest := range last.Digests[1:] {
			paths = append(paths, digest.Path)
		}
	}
	return slices.Equal(b.hashInputs(paths...), last.Digests[1:])
}

// listDependencies returns the other files that the model at path refers to. It returns none if the model
// cannot be read, which modelfile.Read then reports.
func listDependencies(path string) []string {
	paths, _ := modelfile.Files(path)
	return slices.DeleteFunc(paths, func(other string) bool { return other == path })
}

func (b *baker) bakeModels(ctx context.Context, jobs []*modelJob, span progress.Span) error {
	if len(jobs) == 0 {
		return nil
	}
	if err := b.begin(); err != nil {
		return err
	}
	dependencies := make([][]string, len(jobs))
	err := parallel.Each(ctx, len(jobs), func(_ context.Context, i int) error {
		dependencies[i] = listDependencies(jobs[i].file)
		return nil
	})
	if err != nil {
		return err
	}
	for i, job := range jobs {
		job.Digests = append(job.Digests, b.hashInputs(dependencies[i]...)...)
	}
	step := span.Steps(len(jobs))
	return parallel.Each(ctx, len(jobs), func(ctx context.Context, i int) error {
		job := jobs[i]
		var model *assets.Model
		if model, job.Notes, job.fault = modelfile.Read(ctx, job.file); job.fault != nil {
			return nil
		}
		defer step()
		reduce.AddLevels(model)
		hash, err := b.writer.Model(model)
		if unfit, ok := errors.AsType[*packwrite.ModelError](err); ok {
			job.fault = fileerror.Name(job.file, unfit)
			return nil
		}
		job.Hash, job.Bounds, job.Bytes = hash, model.Bounds(), model.Bytes()
		return err
	})
}

// noteOnce gives each distinct note once, with the first model that has it.
func (b *baker) noteOnce(jobs []modelJob) {
	var order []string
	files := map[string][]string{}
	for _, job := range jobs {
		for _, note := range job.Notes {
			if files[note] == nil {
				order = append(order, note)
			}
			files[note] = append(files[note], job.file)
		}
	}
	for _, note := range order {
		name := files[note][0]
		if others := len(files[note]) - 1; others > 0 {
			name += fmt.Sprintf(" and %d more", others)
		}
		b.note(name, note)
	}
}
