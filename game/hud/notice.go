package hud

const noticeTicks = 5 * 60

// Say shows one line for a few seconds, wherever [HUD.DrawNotice] is called.
func (h *HUD) Say(notice string) {
	h.notice, h.noticeUntil = notice, h.game.Schedule.Ticks()+noticeTicks
}

// DrawNotice is a panel that shows what was last said.
func (h *HUD) DrawNotice(c *Canvas) {
	if now := h.game.Schedule.Ticks(); now < h.noticeUntil {
		opacity := min(float64(h.noticeUntil-now)/30, 1)
		c.Write(h.notice).Draw(Point{c.Size[0] / 2, c.Size[1] * 0.22}, Style{Align: Centre, Colour: Paper.Faded(opacity), Backdrop: Shade.Faded(opacity)})
	}
}
