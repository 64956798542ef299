package sample

import (
	"github.com/overland-engine/overland/assets/sample/internal/models"
	"github.com/overland-engine/overland/assets/sample/internal/settle"
)

// BeaconHearth is the height of a beacon's fire above its placement, in metres.
const BeaconHearth = models.BeaconHearth

// Beacon gives the ID of a beacon's placement, its Name, and where it stands: X and Z.
type Beacon = settle.Beacon

// Beacons lists the world's beacons without loading anything. The first is near the start.
func Beacons() []Beacon { return settle.Beacons() }
