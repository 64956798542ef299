package systems

import (
	"context"
	"fmt"
	"slices"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems/internal/loader"
)

// textureKind streams the mip levels of model textures to the device. Each level is an asset, keyed by its
// [loader.TextureID], so models with equal textures share it.
type textureKind struct {
	set     *AssetSet[uint64, textureLoad]
	mapper  generic.Map1[components.Texture]
	library *modelLibrary
	device  Device

	// demands has one element for each texture that a camera requires. demandIndices maps the ID of its
	// level 0 to its index.
	demands       []textureDemand
	demandIndices map[loader.TextureID]int
	// maxLevelBytes is the size limit of a level that keeps all demands within the budget.
	maxLevelBytes int64
	// byproducts has the other levels that came with the load being adopted.
	byproducts []loader.TextureLevel
	// replaced has the textures of the models that were reloaded since the last evaluation.
	replaced []loader.TextureInfo
	// suppliers has the model that each pending level is read from.
	suppliers map[uint64]*Model
}

// textureLoad is a level, and the other required levels of the model that it was read from.
type textureLoad struct {
	texture    *assets.Texture
	byproducts []loader.TextureLevel
	modelPath  string
}

func newTextureKind(world *ecs.World, library *modelLibrary) *textureKind {
	k := &textureKind{
		mapper:        generic.NewMap1[components.Texture](world),
		library:       library,
		device:        getResource[Options](world).Device,
		demandIndices: map[loader.TextureID]int{},
		suppliers:     map[uint64]*Model{},
	}
	k.set = newAssetSet(getResource[requestTable](world), components.KindTexture, k, AssetKindOptions{
		Name: "texture", EvictionDelayTicks: terrainEvictionDelayTicks, DependsOnViewers: true,
	})
	return k
}

func (k *textureKind) isLevelResident(id loader.TextureID) bool {
	return k.set.getResidency(uint64(id)) == components.Resident
}

// findBestLevel returns the resident level of texture that is nearest to level, preferring finer ones, or 0.
func (k *textureKind) findBestLevel(texture *loader.TextureInfo, level int) loader.TextureID {
	for finer := level; finer >= 0; finer-- {
		if id := texture.ID.WithLevel(finer); k.isLevelResident(id) {
			return id
		}
	}
	for coarser := level + 1; coarser <= texture.BaseLevel; coarser++ {
		if id := texture.ID.WithLevel(coarser); k.isLevelResident(id) {
			return id
		}
	}
	return 0
}

// PrepareLoad implements [AssetKind]. It reads the most urgent model that uses the texture, once for all
// the levels that are required of that model.
func (k *textureKind) PrepareLoad(key uint64) AssetLoad[textureLoad] {
	id := loader.TextureID(key)
	demand := k.findDemand(id)
	if demand == nil || demand.record.path != demand.path {
		return AssetLoad[textureLoad]{}
	}
	kind := k.library.selectKind(demand.record)
	model, isResident := kind.cache.ResourceFor(demand.path)
	if !isResident {
		return AssetLoad[textureLoad]{}
	}
	if entry := k.set.entries[model.lastTextureKey]; entry != nil && entry.job != nil {
		return AssetLoad[textureLoad]{}
	}
	model.lastTextureKey = key
	k.suppliers[key] = model
	requiredIDs, decodedBytes := []loader.TextureID{id}, model.byteCount
	for index := range model.textureInfo {
		texture := &model.textureInfo[index]
		decodedBytes += texture.GetByteCount(0)
		for level := range texture.BaseLevel + 1 {
			if entry := k.set.entries[uint64(texture.ID.WithLevel(level))]; entry != nil && !entry.hasData && !entry.entity.IsZero() {
				requiredIDs = append(requiredIDs, texture.ID.WithLevel(level))
			}
		}
	}
	modelLoad := kind.prepareRead(demand.record, func(texture *loader.TextureInfo, level int) bool {
		return slices.Contains(requiredIDs, texture.ID.WithLevel(level))
	})
	modelPath := demand.record.Path
	return AssetLoad[textureLoad]{ReservedBytes: decodedBytes, Read: func(ctx context.Context) (textureLoad, error) {
		loaded, err := modelLoad.Read(ctx)
		if err != nil {
			return textureLoad{}, err
		}
		index := slices.IndexFunc(loaded.TextureLevels, func(level loader.TextureLevel) bool { return level.ID == id })
		if index < 0 { // the model has changed since its geometry was loaded
			return textureLoad{}, assets.ErrAbsent
		}
		return textureLoad{&loaded.TextureLevels[index].Texture, loaded.TextureLevels, modelPath}, nil
	}}
}

// MeasureBytes implements [AssetKind].
func (k *textureKind) MeasureBytes(load textureLoad) int64 { return load.texture.Bytes() }

// SpawnEntity implements [AssetSpawner].
func (k *textureKind) SpawnEntity(key uint64) ecs.Entity {
	id := loader.TextureID(key)
	texture, level := &k.findDemand(id).texture, id.GetLevel()
	entity := k.mapper.New()
	*k.mapper.Get(entity) = components.Texture{ID: key, Level: level, Width: texture.Width >> level, Height: texture.Height >> level}
	return entity
}

// ForgetEntity implements [AssetSpawner].
func (k *textureKind) ForgetEntity(key uint64) { delete(k.suppliers, key) }

// Store implements [AssetStore]. It uploads the pixels and retains nothing.
func (k *textureKind) Store(key uint64, load textureLoad) (textureLoad, error) {
	// An ID determines its pixels, so a reload has nothing new to upload.
	if !k.isLevelResident(loader.TextureID(key)) {
		if err := k.device.AddTexture(key, load.texture); err != nil {
			return textureLoad{}, fmt.Errorf("%s: cannot upload a texture: %w", load.modelPath, err)
		}
	}
	k.byproducts = load.byproducts
	return textureLoad{}, nil
}

// Remove implements [AssetStore].
func (k *textureKind) Remove(key uint64) { k.device.RemoveTexture(key) }

// Activate implements [AssetActivator].
func (k *textureKind) Activate(ecs.Entity, uint64, textureLoad) { k.offerByproducts() }

// Deactivate implements [AssetActivator].
func (k *textureKind) Deactivate(ecs.Entity, uint64, textureLoad) {}

// offerByproducts makes the byproducts resident where there is memory for them. It runs after their load's
// own result has been charged.
func (k *textureKind) offerByproducts() {
	levels := k.byproducts
	k.byproducts = nil
	for index := range levels {
		k.set.Offer(uint64(levels[index].ID), textureLoad{texture: &levels[index].Texture})
	}
}

// ObserveResidency implements [ResidencyObserver].
func (k *textureKind) ObserveResidency(key uint64, residency components.Residency) {
	k.library.formsOutdated = true
	if residency == components.Pending {
		return
	}
	if supplier := k.suppliers[key]; supplier != nil && residency == components.Missing {
		supplier.hasTextureFailure = true
	}
	delete(k.suppliers, key)
	k.set.Reevaluate()
}
