package adventure

import "github.com/overland-engine/overland/game/adventure/internal/beacons"

func (a *Adventure) Quest() *beacons.Quest { return a.quest }
