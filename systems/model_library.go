package systems

import (
	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
)

// modelLibrary is the resource that has one record for each model path in use. It selects the form that
// is drawn for each from the states of the two resource caches: baked, else live, else a placeholder.
type modelLibrary struct {
	source      *worldSource
	requests    *requestTable
	placements  *placementStore
	baked, live *modelKind
	textures    *textureKind

	handles ecs.Table[*modelRecord]
	byPath  map[string]*modelRecord
	records []*modelRecord
	// freeRecords are deleted records for reuse.
	freeRecords   []*modelRecord
	formsOutdated bool
	// hasResizedRecord is true if the world's source has changed the bounds of a record in use.
	hasResizedRecord bool
}

// modelRecord is the state that all placements of one path share.
type modelRecord struct {
	assets.ModelRef
	// path is the normalised form of ModelRef.Path.
	path   string
	handle components.ModelHandle
	index  int
	// useCount counts the active cells and the placements that refer to the record, and entityCount its
	// model entities.
	useCount, entityCount int
	// isListed is true if ModelRef comes from the world's source and not from Engine.Place.
	isListed bool

	// priority is that of the model's most urgent use, or 0 if it has none. pixelsPerUnit is the largest
	// size of a unit of model space in any camera, or 0 if no camera requires the model.
	priority      float32
	pixelsPerUnit float64
	// usesFallback is true from when the baked form fails until it loads, so that a retry hides nothing.
	usesFallback bool

	// The rest is set by updateForms, after which hasForm is true.
	hasForm   bool
	form      components.Form
	residency components.Residency
	model     *Model
	// appearedTick is when the model's placements last began to fade in.
	appearedTick uint64
	// isGeometryAwaited is true while a load of the geometry is expected. textures is the same for cameras.
	isGeometryAwaited bool
	textures          textureStatus
}

func (l *modelLibrary) getRecord(handle components.ModelHandle) *modelRecord {
	record, _ := l.handles.Get(ecs.Handle[*modelRecord](handle))
	return record
}

// reevaluate makes the next Stream phase measure the demand for models and textures again.
func (l *modelLibrary) reevaluate() {
	l.baked.set.Reevaluate()
	l.live.set.Reevaluate()
	l.textures.set.Reevaluate()
	l.formsOutdated = true
}

// acquireRecord returns the record of ref's path, in any spelling, and increments its useCount. All
// placements share one ModelRef, and one that isListed takes precedence.
func (l *modelLibrary) acquireRecord(ref assets.ModelRef, isListed bool) *modelRecord {
	path := assets.NormalisePath(ref.Path)
	record := l.byPath[path]
	if record == nil {
		if last := len(l.freeRecords) - 1; last >= 0 {
			record = l.freeRecords[last]
			l.freeRecords = l.freeRecords[:last]
		} else {
			record = new(modelRecord)
		}
		*record = modelRecord{ModelRef: ref, path: path, index: len(l.records), isGeometryAwaited: true}
		record.handle = components.ModelHandle(l.handles.Add(record))
		l.byPath[path] = record
		l.records = append(l.records, record)
	}
	if isListed || !record.isListed {
		l.hasResizedRecord = l.hasResizedRecord || isListed && record.Bounds != ref.Bounds
		record.Bounds = ref.Bounds
		record.Bytes = ref.Bytes
		record.isListed = isListed
	}
	record.useCount++
	return record
}

func (l *modelLibrary) releaseRecord(record *modelRecord) {
	record.useCount--
	if record.useCount == 0 {
		l.reevaluate()
		l.deleteIfUnused(record)
	}
}

func (l *modelLibrary) deleteIfUnused(record *modelRecord) {
	if record.useCount > 0 || record.entityCount > 0 {
		return
	}
	last := l.records[len(l.records)-1]
	last.index = record.index
	l.records[last.index] = last
	l.records = l.records[:len(l.records)-1]
	l.handles.Remove(ecs.Handle[*modelRecord](record.handle))
	delete(l.byPath, record.path)
	*record = modelRecord{}
	l.freeRecords = append(l.freeRecords, record)
}

// selectKind returns the baked kind, or the live one if the baked form of record is unavailable.
func (l *modelLibrary) selectKind(record *modelRecord) *modelKind {
	switch {
	case l.baked.getSource() == nil, l.baked.cache.IsMissing(record.path):
		record.usesFallback = true
	case l.baked.cache.ContainsResource(record.path):
		record.usesFallback = false
	default:
		request, _ := l.baked.set.getStatus(record.path)
		record.usesFallback = record.usesFallback || request != nil && request.NotFound
	}
	if record.usesFallback {
		return l.live
	}
	return l.baked
}

// updateForms brings every record's form up to date, and reports whether any form or residency changed.
func (l *modelLibrary) updateForms() (changed bool) {
	if !l.formsOutdated {
		return false
	}
	l.formsOutdated = false
	for _, record := range l.records {
		previousForm, previousResidency := record.form, record.residency
		l.updateForm(record)
		changed = changed || record.form != previousForm || record.residency != previousResidency
		// A cached model is drawn at once, with no fade.
		if record.hasForm && previousForm == components.Unseen && record.form != components.Unseen {
			record.appearedTick = l.requests.tick
		}
		record.hasForm = true
	}
	return changed
}

func (l *modelLibrary) updateForm(record *modelRecord) {
	kind := l.selectKind(record)
	request, _ := kind.set.getStatus(record.path)
	record.model, _ = kind.cache.ResourceFor(record.path)
	record.residency = kind.GetResidency(record.path)
	if record.model == nil && kind.getSource() == nil {
		record.residency = components.Missing
	}
	record.isGeometryAwaited = kind.getSource() != nil && isAwaited(request, record.residency)
	if bakedRequest, residency := l.baked.set.getStatus(record.path); kind == l.live && bakedRequest != nil && l.baked.getSource() != nil {
		record.isGeometryAwaited = record.isGeometryAwaited || isAwaited(bakedRequest, residency)
	}
	record.textures = textureStatus{}

	isRefused := request != nil && request.RefusedByteCount > 0
	switch {
	case record.model != nil:
		record.textures = l.textures.bindTextures(record, request)
		record.form = kind.form
		if record.pixelsPerUnit > 0 && !record.model.TexturesReady {
			record.form = components.Unseen
		}
	case record.residency == components.Missing, isRefused, record.form == components.Placeholder:
		record.form = components.Placeholder
	default:
		record.form = components.Unseen
	}
}
