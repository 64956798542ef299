package open_test

import (
	"testing"

	"github.com/overland-engine/overland/assets"
)

func TestTheSourcesOfAnOpenedWorldAreKeepers(t *testing.T) {
	for name, world := range map[string]*assets.World{
		"manifest": newProject(t).open("world.toml"),
		"WoW map":  wowProject(t).open("world.toml"),
	} {
		for field, source := range map[string]any{"Terrain": world.Terrain, "Placements": world.Placements} {
			if _, ok := source.(assets.Keeper); !ok {
				t.Errorf("%s: %s is %T, which is not an assets.Keeper", name, field, source)
			}
		}
	}
}
