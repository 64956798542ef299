package adventure

import (
	"fmt"
	"time"

	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/game/adventure/internal/beacons"
	"github.com/overland-engine/overland/game/hud"
)

const bannerTicks, endingTicks, fadeTicks = 6 * 60, 16 * 60, 30

// story is the banner that marks the start, each beacon and the ending.
type story struct {
	kindled      *ecs.Reader[beacons.Kindled]
	title, line  string
	from, until  uint64
	begun, ended bool
}

// Ended reports whether the last beacon has been lit. The world stays open to roam.
func (a *Adventure) Ended() bool { return a.story.ended }

func (a *Adventure) tellStory(*ecs.World) {
	s, now := &a.story, a.game.Schedule.Ticks()
	show := func(ticks uint64, title, line string) { s.title, s.line, s.from, s.until = title, line, now, now+ticks }
	if !s.begun && a.curtain == 0 && len(a.quest.Sites) > 0 {
		s.begun = true
		show(bannerTicks, "The beacons are dark", "Follow the compass, and light them all.")
	}
	for _, event := range s.kindled.Read() {
		s.begun, s.ended = true, event.Left == 0
		a.Player.Admire([3]float64{event.Site.X, 0, event.Site.Z})
		switch {
		case s.ended:
			taken := (time.Duration(now) * time.Second / 60).Round(time.Second)
			show(endingTicks, "Every beacon burns", fmt.Sprintf("You carried the fire from coast to coast in %v. The island is yours to roam.", taken))
		case a.quest.LitCount() == 1:
			show(bannerTicks, event.Site.Name+" is lit", "Its heat will lift your glider. The map brings you back here.")
		default:
			show(bannerTicks, event.Site.Name+" is lit", fmt.Sprintf("%d to go.", event.Left))
		}
	}
}

func (a *Adventure) drawBanner(c *hud.Canvas) {
	s, now := &a.story, a.game.Schedule.Ticks()
	if now >= s.until {
		return
	}
	opacity, size := min(float64(min(now-s.from, s.until-now))/fadeTicks, 1), 2.0
	if s.ended {
		size = 3
		drawFireworks(c, float64(now-s.from)/60, opacity)
	}
	at := hud.Point{c.Size[0] / 2, promptFoot(c) - hud.HintHeight - (size+1)*hud.LineHeight - 20}
	half := max(c.Write(s.title).Width()*size, c.Write(s.line).Width())/2 + 20
	c.Rect(at.Sub(hud.Point{half, 6}), hud.Point{2 * half, (size+1)*hud.LineHeight + 20}, hud.Shade.Faded(0.85*opacity))
	c.Write(s.title).Draw(at, hud.Style{Align: hud.Centre, Size: size, Colour: hud.Amber.Faded(opacity)})
	c.Write(s.line).Draw(at.Add(hud.Point{0, size*hud.LineHeight + 6}), hud.Style{Align: hud.Centre, Colour: hud.Paper.Faded(opacity)})
}
