package modelfile

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/gltf"
	"github.com/overland-engine/overland/assets/reduce"
	"github.com/overland-engine/overland/assets/wow"
)

var modelExtensions = strings.Fields(".gltf .glb .vrm .fbx .obj .blend .dae .stl .ply .usd .usda .usdc .usdz .b3dm .i3dm .pnts .cmpt")

// Is reports whether a file's name is that of a model. That includes common formats that are not
// supported, for which [Read] returns an error that names the format.
func Is(path string) bool {
	return slices.Contains(modelExtensions, strings.ToLower(filepath.Ext(path))) || wow.IsModel(path)
}

// Read reads a model at full detail. The warnings say what was discarded.
func Read(ctx context.Context, path string) (model *assets.Model, warnings []string, err error) {
	if wow.IsModel(path) {
		return wow.ReadFile(ctx, path)
	}
	return gltf.ReadFile(path)
}

// Files returns the path and the files that the model there is made from.
func Files(path string) ([]string, error) {
	if wow.IsModel(path) {
		return wow.Files(path)
	}
	return gltf.Files(path)
}

// Folder is an [assets.ModelSource] that reads source files live. Paths are relative to the folder,
// or absolute, and match in any letter case.
type Folder string

// Model reads a model and adds its reduced levels.
func (f Folder) Model(ctx context.Context, path string) (*assets.Model, error) {
	if wow.IsPlaceholder(path) {
		return nil, assets.ErrAbsent
	}
	if !wow.IsModel(strings.TrimSpace(path)) {
		return gltf.Folder(f).Model(ctx, path)
	}
	file, err := gltf.Folder(f).Resolve(path)
	if err != nil {
		return nil, err
	}
	model, _, err := wow.ReadFile(ctx, file)
	if err != nil {
		return nil, err
	}
	return assets.Compute(ctx, func() (*assets.Model, error) {
		reduce.AddLevels(model)
		return model, nil
	})
}
