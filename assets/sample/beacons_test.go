package sample_test

import (
	"slices"
	"testing"

	"github.com/overland-engine/overland/assets/sample"
)

func TestEveryBeaconStandsWhereItIsListedAndClearOfAllElse(t *testing.T) {
	all := census(t)
	for _, beacon := range sample.Beacons() {
		at := slices.IndexFunc(all, func(p listed) bool { return p.ID == beacon.ID })
		if at < 0 {
			t.Errorf("%s is not placed", beacon.Name)
			continue
		}
		placed := all[at]
		if placed.ref.Path != "sample/beacon" || placed.Position[0] != beacon.X || placed.Position[2] != beacon.Z {
			t.Errorf("%s is a %s at %v", beacon.Name, placed.ref.Path, placed.Position)
		}
		for _, other := range all {
			if other.ID != beacon.ID && other.Position.Sub(placed.Position).Len() < 16 {
				t.Errorf("%s crowds %s", other.ref.Path, beacon.Name)
			}
		}
	}
}
