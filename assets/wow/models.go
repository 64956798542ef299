package wow

import (
	"context"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/reduce"
)

// models is the model source of a map. It reads any WMO of the game, placed or not.
type models struct {
	*land
	assets.Keeper
}

// Model implements [assets.ModelSource].
func (m models) Model(ctx context.Context, path string) (*assets.Model, error) {
	model, err := m.fullModel(ctx, path)
	if err != nil {
		return nil, err
	}
	return model, compute(ctx, func() { reduce.AddLevels(model) })
}

func (m models) fullModel(ctx context.Context, path string) (*assets.Model, error) {
	if at, ok := m.liquidTile(path); ok {
		s, err := m.getSummary(ctx, at)
		if err != nil {
			return nil, err
		}
		return liquidModel(s.Liquids), nil
	}
	// What is missing was reported when the map was opened.
	if !m.files.Has(path) {
		return nil, assets.ErrAbsent
	}
	return (&modelReader{files: m.files, path: path}).read(ctx)
}
