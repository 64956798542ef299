package hud

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/components"
)

// Compass draws a strip of bearings across the top of the screen, for someone at a point who faces a
// yaw. The goal stays on it even when it is behind them.
func (c *Canvas) Compass(from mgl64.Vec3, yaw float64, pins []Pin) {
	const halfAngle, height = 80, 20
	middle, half := math.Floor(c.Size[0]/2), math.Floor(min(c.Size[0]*0.21, 210))
	across := func(bearing float64) (x, opacity float64) {
		share := math.Remainder(yaw-bearing, 360) / halfAngle
		return middle + mgl64.Clamp(share, -1, 1)*half, (1 - math.Abs(share)) * 5
	}
	c.Polygon(Shade.Faded(0.7), Point{middle - half, Margin}, Point{middle + half, Margin}, Point{middle + half + 10, Margin + height/2},
		Point{middle + half, Margin + height}, Point{middle - half, Margin + height}, Point{middle - half - 10, Margin + height/2})
	for step := range 24 {
		x, opacity := across(-15 * float64(step))
		switch name := [...]string{"N", "NE", "E", "SE", "S", "SW", "W", "NW"}[step/3]; {
		case step%3 != 0:
			c.Rect(Point{math.Round(x), Margin + 7}, Point{1, 6}, Muted.Faded(0.7*min(opacity, 1)))
		case step == 0:
			c.Write(name).Draw(Point{x, Margin + 3}, Style{Align: Centre, Colour: Red.Faded(opacity)})
		default:
			c.Write(name).Draw(Point{x, Margin + 3}, Style{Align: Centre, Colour: Paper.Faded(opacity)})
		}
	}
	c.Polygon(Paper, Point{middle - 4, Margin - 4}, Point{middle + 4, Margin - 4}, Point{middle, Margin + 2})
	for i := range pins {
		pin, way := &pins[i], components.Transform{Position: from}
		way.LookAt(mgl64.Vec3{pin.At[0], from[1], pin.At[1]})
		x, opacity := across(way.Yaw)
		if pin.Goal || opacity > 0 {
			c.Pin(pin, Point{x, Margin + height})
		}
		if pin.Goal {
			distance := pin.At.Sub(Point{from[0], from[2]}).Len()
			c.Write(pin.Name).Add("  ").Distance(distance).Draw(Point{mgl64.Clamp(x, middle-half+50, middle+half-50), Margin + height + 11}, Style{Align: Centre})
		}
	}
}
