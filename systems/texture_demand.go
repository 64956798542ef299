package systems

import (
	"errors"

	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/systems/internal/loader"
)

// A texture's base level loads just after its model's geometry, and its finer level well after.
const (
	baseLevelPriorityFactor = 0.99
	fineLevelPriorityFactor = 0.5
)

var errTexturesOverBudget = errors.New("the memory budget cannot hold every texture in view at the required mip level: some are drawn blurred")

// textureDemand is what the cameras require of one texture.
type textureDemand struct {
	texture loader.TextureInfo
	// requiredLevel is the finest level that any camera samples, and targetLevel that within the budget.
	requiredLevel, targetLevel int
	// priority is the highest among the models that use the texture.
	priority float32
	// record is the model to read the texture from, and is valid while its path equals path. hasFailed is true
	// if a texture load has failed for it and for every other candidate.
	record    *modelRecord
	path      string
	hasFailed bool
}

// textureStatus describes the textures of a model that a camera requires.
type textureStatus struct {
	// isAwaited is true while a load is expected. isReduced is true if a required level cannot be had.
	isAwaited, isReduced bool
}

// findDemand returns the demand for the texture of which id is a level, or nil.
func (k *textureKind) findDemand(id loader.TextureID) *textureDemand {
	if index, found := k.demandIndices[id.WithLevel(0)]; found {
		return &k.demands[index]
	}
	return nil
}

// RequireAssets implements [AssetKind]. For each texture it requires the base level, the target level, and
// until that is resident the level that is drawn in its place.
func (k *textureKind) RequireAssets(_ *AssetSet[uint64, textureLoad], _ []*ViewerState) {
	k.collectDemands()
	k.releaseReplaced()
	k.fitDemandsToBudget()
	for index := range k.demands {
		demand := &k.demands[index]
		texture := &demand.texture
		k.requireLevel(demand, texture.BaseLevel, demand.priority*baseLevelPriorityFactor)
		k.requireLevel(demand, demand.targetLevel, demand.priority*fineLevelPriorityFactor)
		// The level in use has the lowest priority, so that the target level can preempt it.
		if id := k.findBestLevel(texture, demand.targetLevel); id != 0 {
			k.requireLevel(demand, id.GetLevel(), 0)
		}
	}
	k.library.formsOutdated = true
}

// requireLevel requires a level of demand's texture. A missing one is loaded again if another model has it.
func (k *textureKind) requireLevel(demand *textureDemand, level int, priority float32) {
	entry := k.set.requireEntry(uint64(demand.texture.ID.WithLevel(level)), priority)
	entry.isOptional = level != demand.texture.BaseLevel
	if entry.residency == components.Missing && !demand.hasFailed {
		entry.unload()
	}
}

func (k *textureKind) collectDemands() {
	clear(k.demandIndices)
	k.demands = k.demands[:0]
	for _, record := range k.library.records {
		if record.pixelsPerUnit == 0 {
			continue
		}
		kind := k.library.selectKind(record)
		model, isResident := kind.cache.ResourceFor(record.path)
		if !isResident {
			continue
		}
		if len(model.textureInfo) < len(model.Textures) {
			// The model was loaded for a viewer with no camera. Loading it again identifies its textures.
			entry := kind.set.entries[record.path]
			if request := k.set.table.getRequest(&entry.asset); kind.isTooLargeWithTextures(record) {
				k.set.table.reporter.report(errTexturesOverBudget)
			} else if request.StaleTick == 0 && !request.Failed && !entry.entity.IsZero() {
				k.set.table.invalidate(&entry.asset)
			}
			continue
		}
		for index := range model.textureInfo {
			k.addDemand(record, &model.textureInfo[index], model.hasTextureFailure)
		}
	}
}

// releaseReplaced frees the textures that reloaded models no longer use, unless another model requires them.
func (k *textureKind) releaseReplaced() {
	for _, texture := range k.replaced {
		for level := range texture.BaseLevel + 1 {
			entry := k.set.entries[uint64(texture.ID.WithLevel(level))]
			if entry != nil && k.findDemand(texture.ID) == nil && !k.set.table.isPinned(&entry.asset) {
				entry.release()
			}
		}
	}
	k.replaced = k.replaced[:0]
}

func (k *textureKind) addDemand(record *modelRecord, texture *loader.TextureInfo, hasFailed bool) {
	demand := k.findDemand(texture.ID)
	if demand == nil {
		k.demandIndices[texture.ID] = len(k.demands)
		k.demands = append(k.demands, textureDemand{texture: *texture, requiredLevel: texture.BaseLevel})
		demand = &k.demands[len(k.demands)-1]
	}
	demand.requiredLevel = min(demand.requiredLevel, texture.GetRequiredLevel(record.pixelsPerUnit))
	demand.priority = max(demand.priority, record.priority)
	if demand.record == nil || demand.hasFailed && !hasFailed || demand.hasFailed == hasFailed && record.priority > demand.record.priority {
		demand.record = record
		demand.path = record.path
		demand.hasFailed = hasFailed
	}
}

// fitDemandsToBudget sets each target level. The levels finer than the base level get only the memory that
// all other required assets leave, and the largest are reduced first. Their sizes depend on those assets, so
// if they could preempt one, the two would evict each other for ever.
func (k *textureKind) fitDemandsToBudget() {
	capacity := k.set.table.budget.GetAssetCapacity()
	k.maxLevelBytes = capacity
	totalBytes, largestBytes := k.setTargetLevels()
	if largestBytes > 0 {
		availableBytes := capacity - k.sumOtherRequiredBytes()
		for totalBytes > availableBytes && largestBytes > 0 {
			k.maxLevelBytes = largestBytes - 1
			totalBytes, largestBytes = k.setTargetLevels()
			k.set.Reevaluate() // any other kind may free memory
		}
	}
	for index := range k.demands {
		if k.demands[index].targetLevel > k.demands[index].requiredLevel {
			k.set.table.reporter.report(errTexturesOverBudget)
			return
		}
	}
}

// setTargetLevels applies maxLevelBytes. It returns the size of all base and target levels, and that of the
// largest target level that is not a base level.
func (k *textureKind) setTargetLevels() (totalBytes, largestBytes int64) {
	for index := range k.demands {
		demand := &k.demands[index]
		texture := &demand.texture
		demand.targetLevel = limitLevel(texture, demand.requiredLevel, k.maxLevelBytes)
		totalBytes += texture.GetByteCount(texture.BaseLevel) + assetOverheadBytes
		if demand.targetLevel != texture.BaseLevel {
			totalBytes += texture.GetByteCount(demand.targetLevel) + assetOverheadBytes
			largestBytes = max(largestBytes, texture.GetByteCount(demand.targetLevel))
		}
	}
	return totalBytes, largestBytes
}

// limitLevel returns level, or the first coarser one that takes at most maxBytes or is the base level.
func limitLevel(texture *loader.TextureInfo, level int, maxBytes int64) int {
	for level < texture.BaseLevel && texture.GetByteCount(level) > maxBytes {
		level++
	}
	return level
}

// sumOtherRequiredBytes returns the charge for all required assets except textures.
func (k *textureKind) sumOtherRequiredBytes() (byteCount int64) {
	table := k.set.table
	query := table.filter.query(table.world)
	for query.Next() {
		if request := table.filter.getRequest(&query); request.ByteCount > 0 && request.Kind != components.KindTexture && table.isRequired(request) {
			byteCount += table.getAsset(table.filter.getLink(&query)).getChargedBytes()
		}
	}
	return byteCount
}

// bindTextures sets the Textures and TexturesReady of record's model, whose request is geometryRequest.
func (k *textureKind) bindTextures(record *modelRecord, geometryRequest *components.Request) (status textureStatus) {
	model := record.model
	if len(model.textureInfo) < len(model.Textures) {
		cannotReload := k.library.selectKind(record).isTooLargeWithTextures(record) ||
			geometryRequest != nil && (geometryRequest.Failed || geometryRequest.RefusedByteCount > 0)
		model.TexturesReady = cannotReload
		return textureStatus{isAwaited: !cannotReload, isReduced: true}
	}
	model.TexturesReady = true
	for index := range model.textureInfo {
		texture := &model.textureInfo[index]
		targetLevel := texture.BaseLevel
		demand := k.findDemand(texture.ID)
		if demand != nil {
			targetLevel = demand.targetLevel
		}
		id := k.findBestLevel(texture, targetLevel)
		model.Textures[index] = uint64(id)

		baseRequest, baseResidency := k.set.getStatus(uint64(texture.ID.WithLevel(texture.BaseLevel)))
		isBaseUnavailable := baseRequest != nil && (baseResidency == components.Missing || baseRequest.RefusedByteCount > 0)
		model.TexturesReady = model.TexturesReady && (id != 0 || isBaseUnavailable)
		if demand != nil {
			isTargetAwaited := isAwaited(k.set.getStatus(uint64(texture.ID.WithLevel(targetLevel))))
			status.isAwaited = status.isAwaited || isTargetAwaited || isAwaited(baseRequest, baseResidency)
			status.isReduced = status.isReduced || id == 0 || id.GetLevel() > texture.GetRequiredLevel(record.pixelsPerUnit)
		}
	}
	return status
}
