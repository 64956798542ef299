package adventure

import "github.com/overland-engine/overland/game/hud"

// A traveller arrives this many metres south of a beacon, facing it and inside its updraft.
const arrivalDistance = 12

// travel answers a click on the map: it goes to a lit beacon, or anywhere in a world that has none.
func (a *Adventure) travel(at hud.Point, pin *hud.Pin) bool {
	switch {
	case len(a.quest.Sites) == 0 && a.game.Engine.Ground(at[0], at[1]).Found:
		a.Player.TravelTo(at[0], at[1], a.Player.Body.Yaw)
	case pin != nil && pin.Lit:
		a.Player.TravelTo(pin.At[0], pin.At[1]+arrivalDistance, 0)
	case pin != nil:
		a.HUD.Say(pin.Name + " is dark. Light it, and you can travel there.")
		return false
	default:
		return false
	}
	a.game.Aside = nil
	return true
}
