package systems

import (
	"context"

	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems/internal/loader"
)

// defaultModelBytes is reserved for a model's load if its reference gives no size.
const defaultModelBytes = 1 << 20

// Model is the geometry of a loaded model, as the renderer and ray casts use it.
type Model struct {
	Levels []assets.Level
	// Textures has, for each of the model's textures, the device's ID of the best resident mip level. An ID
	// is 0 if no level is resident.
	Textures []uint64
	// TexturesReady is false until each texture is resident or cannot be had. The model is not drawn until then.
	TexturesReady bool

	// textureInfo is empty if the model was loaded for a viewer with no camera.
	textureInfo []loader.TextureInfo
	byteCount   int64
	// lastTextureKey is the texture level whose load last started from this model. hasTextureFailure is true
	// if such a load has failed, so that models which share the texture are tried instead.
	lastTextureKey    uint64
	hasTextureFailure bool
}

// Bytes returns the memory that the model's meshes take. Textures are separate assets.
func (m *Model) Bytes() int64 { return m.byteCount }

// modelKind streams the geometry of one form of models, baked or live, by normalised path. Its
// WMORenderResourceCache is the only holder of the geometry, and of whether a path is pending or missing
// once its entity is gone.
type modelKind struct {
	set     *AssetSet[string, *loader.Model]
	mapper  generic.Map1[components.Model]
	library *modelLibrary
	form    components.Form
	cache   *caches.WMORenderResourceCache[*Model]
}

func newModelKind(world *ecs.World, library *modelLibrary, id components.Kind, form components.Form) *modelKind {
	k := &modelKind{
		mapper:  generic.NewMap1[components.Model](world),
		library: library,
		form:    form,
		cache:   caches.NewWMORenderResourceCache[*Model](),
	}
	k.set = newAssetSet(getResource[requestTable](world), id, k, AssetKindOptions{
		Name: id.String(), EvictionDelayTicks: 1, DependsOnViewers: true, RetryNotFound: form == components.Baked,
	})
	return k
}

// getSource returns the world's source of this form, which may be nil.
func (k *modelKind) getSource() assets.ModelSource {
	if k.form == components.Baked {
		return k.library.source.world.Models
	}
	return k.library.source.world.LiveModels
}

// RequireAssets implements [AssetKind]. A live model is required only while its baked form is unavailable.
func (k *modelKind) RequireAssets(set *AssetSet[string, *loader.Model], viewers []*ViewerState) {
	if k.form == components.Baked { // which is evaluated first
		k.library.measureDemand(viewers)
	}
	if k.getSource() == nil {
		return
	}
	for _, record := range k.library.records {
		if record.priority > 0 && (k.form == components.Baked || k.library.selectKind(record) == k) {
			set.Require(record.path, record.priority)
		}
	}
}

// PrepareLoad implements [AssetKind]. If a camera requires the model, the load also supplies the texture
// levels that it needs now.
func (k *modelKind) PrepareLoad(path string) AssetLoad[*loader.Model] {
	if request, _ := k.set.getStatus(path); !k.cache.HasRequest(path) && request.StaleTick == 0 {
		return AssetLoad[*loader.Model]{}
	}
	record := k.library.byPath[path]
	pixelsPerUnit, maxLevelBytes := record.pixelsPerUnit, k.library.textures.maxLevelBytes
	if pixelsPerUnit == 0 || k.isTooLargeWithTextures(record) {
		return k.prepareRead(record, nil)
	}
	return k.prepareRead(record, func(texture *loader.TextureInfo, level int) bool {
		return level == texture.BaseLevel || level == limitLevel(texture, texture.GetRequiredLevel(pixelsPerUnit), maxLevelBytes)
	})
}

// isTooLargeWithTextures reports whether a load of record's model that reads its textures would be refused.
func (k *modelKind) isTooLargeWithTextures(record *modelRecord) bool {
	return record.Bytes > k.set.table.budget.GetMaxLoadBytes()
}

// prepareRead returns a load of record's model with the texture levels for which isRequired is true. If
// isRequired is nil, it loads geometry alone.
func (k *modelKind) prepareRead(record *modelRecord, isRequired func(*loader.TextureInfo, int) bool) AssetLoad[*loader.Model] {
	source, sourcePath := k.getSource(), record.Path
	load := AssetLoad[*loader.Model]{ReservedBytes: defaultModelBytes}
	if _, readsGeometryOnly := source.(assets.GeometrySource); record.Bytes > 0 && (isRequired != nil || !readsGeometryOnly) {
		load.ReservedBytes = record.Bytes
	}
	load.Read = func(ctx context.Context) (*loader.Model, error) {
		switch {
		case source == nil: // a pinned model outlasts a reload that removes the source
			return nil, assets.ErrAbsent
		case isRequired == nil:
			return loader.ReadGeometry(ctx, source, sourcePath)
		default:
			return loader.ReadModel(ctx, source, sourcePath, isRequired)
		}
	}
	return load
}

// MeasureBytes implements [AssetKind].
func (k *modelKind) MeasureBytes(model *loader.Model) int64 { return model.MeshBytes }

// SpawnEntity implements [AssetSpawner].
func (k *modelKind) SpawnEntity(path string) ecs.Entity {
	record := k.library.byPath[path]
	record.entityCount++
	entity := k.mapper.New()
	*k.mapper.Get(entity) = components.Model{Path: record.handle, Form: k.form}
	return entity
}

// ForgetEntity implements [AssetSpawner].
func (k *modelKind) ForgetEntity(path string) {
	record := k.library.byPath[path]
	record.entityCount--
	k.library.deleteIfUnused(record)
}

// Store implements [AssetStore].
func (k *modelKind) Store(path string, loaded *loader.Model) (*loader.Model, error) {
	model := &Model{
		Levels: loaded.Levels, Textures: make([]uint64, loaded.TextureCount),
		textureInfo: loaded.Textures, byteCount: loaded.MeshBytes,
	}
	if k.cache.ForgetMissing(path) { // an invalidated path stays missing while it reloads
		k.cache.RememberRequest(path, path)
	}
	if previous, isReload := k.cache.ResourceFor(path); isReload {
		k.library.textures.replaced = append(k.library.textures.replaced, previous.textureInfo...)
		k.cache.Replace(path, model)
	} else {
		k.cache.CompleteRequestWithResource(path, model)
	}
	k.library.textures.byproducts = loaded.TextureLevels
	return nil, nil
}

// Remove implements [AssetStore].
func (k *modelKind) Remove(path string) { k.cache.Evict(path) }

// Activate implements [AssetActivator].
func (k *modelKind) Activate(ecs.Entity, string, *loader.Model) { k.library.textures.offerByproducts() }

// Deactivate implements [AssetActivator].
func (k *modelKind) Deactivate(ecs.Entity, string, *loader.Model) {}

// ObserveResidency implements [ResidencyStore].
func (k *modelKind) ObserveResidency(path string, residency components.Residency) {
	switch residency {
	case components.Pending:
		k.cache.RememberRequest(path, k.library.byPath[path].Path)
		k.library.formsOutdated = true
		return
	case components.Missing:
		k.cache.RememberRequest(path, path)
		k.cache.CompleteRequestAsMissing(path)
	case components.Absent:
		k.cache.CancelRequest(path)
		k.cache.ForgetMissing(path)
	}
	k.library.reevaluate()
}

// GetResidency implements [ResidencyStore].
func (k *modelKind) GetResidency(path string) components.Residency {
	switch {
	case k.cache.ContainsResource(path):
		return components.Resident
	case k.cache.IsMissing(path):
		return components.Missing
	case k.cache.HasRequest(path):
		return components.Pending
	default:
		return components.Absent
	}
}
