package adventure

import (
	"github.com/overland-engine/overland/assets/sample"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game"
	"github.com/overland-engine/overland/game/adventure/internal/avatar"
	"github.com/overland-engine/overland/game/adventure/internal/beacons"
	"github.com/overland-engine/overland/game/controls"
	"github.com/overland-engine/overland/game/hud"
	"github.com/overland-engine/overland/game/maps"
	"github.com/overland-engine/overland/game/overlay"
	"github.com/overland-engine/overland/game/player"
)

// Options tune the game. The zero value explores any world with the real keyboard, mouse and gamepads.
type Options struct {
	// Beacons are the goal: [sample.Beacons] for the sample world. With none, the map travels anywhere.
	Beacons []sample.Beacon
	// Input stands in for the devices, in a test.
	Input controls.Source
	// Overlay says how routes and profiles are saved.
	Overlay overlay.Options
}

// Adventure is the parts of the game.
type Adventure struct {
	Controls *controls.Controls
	Player   *player.Player
	HUD      *hud.HUD
	Maps     *maps.Maps
	Overlay  *overlay.Overlay

	game    *game.Game
	quest   *beacons.Quest
	story   story
	curtain float64
}

// Install adds the whole game. Close the result before the game itself.
func Install(g *game.Game, options Options) (*Adventure, error) {
	a := &Adventure{game: g, HUD: hud.Install(g), curtain: 1}
	a.Controls = controls.Install(g.Schedule, options.Input)
	a.Player = player.Install(g, &a.Controls.Input)
	err := avatar.Install(g, a.Player)
	if err != nil {
		return nil, err
	}
	if a.quest, err = beacons.Install(g, a.Player, &a.Controls.Input, options.Beacons); err != nil {
		return nil, err
	}
	a.story.kindled = ecs.EventsOf[beacons.Kindled](g.Schedule).Reader()
	g.Schedule.Add(ecs.React, "story", a.tellStory)

	// Panels are drawn in this order, each over the last.
	a.Maps = maps.Install(g, a.HUD, a.Controls, a.Player, maps.Options{Pins: a.quest.Pins, Choose: a.travel})
	a.HUD.Add("guide", a.drawGuide)
	a.HUD.Add("curtain", a.drawCurtain)
	a.Overlay = overlay.Install(g, a.HUD, a.Controls, options.Overlay)
	a.HUD.AddFooter(a.Controls, a.listHints)
	a.HUD.Add("notice", a.HUD.DrawNotice)

	g.Schedule.Add(ecs.Input, "modes", a.switchModes)
	return a, nil
}

// switchModes gives the controls to one part of the game at a time.
func (a *Adventure) switchModes(*ecs.World) {
	a.Player.Paused = a.Maps.IsOpen() || a.Overlay.Frozen()
	a.moveCurtain()
}

// Close saves a route or a profile that is under way, and frees the interface's images.
func (a *Adventure) Close() {
	a.Overlay.Close()
	a.Maps.Close()
	a.HUD.Close()
}
