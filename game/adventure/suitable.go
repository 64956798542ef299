package adventure

import (
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/adventure/internal/browse"
	"github.com/overland-engine/overland/game/hud"
)

// InstallSuitable is [Install] for a world that can be walked on. A flat one gets a map to browse
// instead. Call finish before closing the game.
func InstallSuitable(g *game.Game, options Options) (screen *hud.HUD, finish func(), err error) {
	if g.Engine.Flat() {
		browser := browse.Install(g, browse.Options{Input: options.Input, Overlay: options.Overlay})
		return browser.HUD, browser.Close, nil
	}
	played, err := Install(g, options)
	if err != nil {
		return nil, nil, err
	}
	return played.HUD, played.Close, nil
}
