package traverse

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/internal/retry"
)

const (
	// Speeds are in metres a second.
	walkSpeed, flightSpeed = 5, 150
	spinDegreesPerTick     = 2
	teleportTicks          = 60
	revisitLegTicks        = 200
)

// Names lists the built-in routes.
func Names() []string { return []string{"still", "walk", "flight", "spin", "teleport", "revisit"} }

// Plan lays a built-in route over a world, reading its terrain to stay above the ground. Only
// teleport uses the seed.
func Plan(ctx context.Context, world *assets.World, name string, ticks int, seed uint64) (Route, error) {
	if !slices.Contains(Names(), name) {
		return Route{}, fmt.Errorf("there is no route %q; the routes are %s", name, strings.Join(Names(), ", "))
	}
	if ticks < 1 || ticks > MaxTicks {
		return Route{}, fmt.Errorf("a route has 1 to %d ticks, not %d", MaxTicks, ticks)
	}
	data := world.Extent()
	inner := data.Padded(-min(data.Width(), data.Depth()) / 10)
	start := components.Transform{Position: [3]float64{mgl64.Clamp(world.StartX, inner.MinX, inner.MaxX), 0, mgl64.Clamp(world.StartZ, inner.MinZ, inner.MaxZ)}, Yaw: world.StartYaw}
	loop := circleFrom(start, inner)
	random := rand.New(rand.NewPCG(seed, 0))

	stops := []components.Transform{start}
	for name == "teleport" && len(stops)*teleportTicks < ticks {
		x, z := inner.MinX+random.Float64()*inner.Width(), inner.MinZ+random.Float64()*inner.Depth()
		stops = append(stops, components.Transform{Position: [3]float64{x, 0, z}, Yaw: random.Float64() * 360})
	}
	// Poses are worked out when they are asked for, so that a long route takes little memory.
	overGround := Route{ticks, func(tick int) (at components.Transform) {
		switch seconds := float64(tick) / TickRate; name {
		case "still":
			at = raised(start, 1.7, 0)
		case "walk":
			at = raised(loop.at(walkSpeed*seconds), 1.7, 0)
		case "flight":
			at = raised(loop.at(flightSpeed*seconds), 150, -15)
		case "spin":
			at = raised(start, 30, -10)
			at.Yaw += float64(tick * spinDegreesPerTick)
		case "teleport":
			at = raised(stops[tick/teleportTicks], 60, -12)
		case "revisit":
			phase := tick % (2 * revisitLegTicks)
			at = raised(loop.at(flightSpeed*float64(min(phase, 2*revisitLegTicks-phase))/TickRate), 150, -15)
			if phase > revisitLegTicks {
				at.Yaw += 180
			}
		}
		return at
	}}
	return overGround.lifted(ctx, world, name == "flight" || name == "revisit")
}

// raised sets the height above the ground, which lifted later makes absolute.
func raised(at components.Transform, height, pitch float64) components.Transform {
	at.Position[1], at.Pitch = height, pitch
	return at
}

// circle is a path that stays inside the data however long it is followed, with no sharp turn.
type circle struct {
	x, z, radius, startAngle float64
}

// circleFrom returns a circle that sets off from start in the way it faces, as nearly as fits.
func circleFrom(start components.Transform, inside assets.Rect) circle {
	c := circle{radius: min(inside.Width(), inside.Depth(), 40e3) / 4}
	centres := inside.Padded(-c.radius)
	left := start.Position.Sub(start.Rotation().Col(0).Mul(c.radius))
	c.x, c.z = mgl64.Clamp(left[0], centres.MinX, centres.MaxX), mgl64.Clamp(left[2], centres.MinZ, centres.MaxZ)
	c.startAngle = math.Atan2(c.z-start.Position[2], start.Position[0]-c.x)
	return c
}

func (c circle) at(metres float64) components.Transform {
	angle := c.startAngle + metres/c.radius
	sin, cos := math.Sincos(angle)
	return components.Transform{Position: [3]float64{c.x + c.radius*cos, 0, c.z - c.radius*sin}, Yaw: angle * 180 / math.Pi}
}

// lifted adds the height of the ground, or of the water, to each position. A glide clears the ground
// without following every bump.
func (r Route) lifted(ctx context.Context, world *assets.World, glide bool) (Route, error) {
	floors, reader := make([]float64, r.ticks), assets.HeightReader{World: retry.Heights(world)}
	for tick := range floors {
		at := r.at(tick).Position
		height, found, err := reader.At(ctx, at[0], at[2])
		if ctx.Err() != nil {
			return Route{}, ctx.Err()
		}
		// A tile that cannot be read is the engine's to report, when the run gets there.
		if err != nil || !found {
			height = world.MaxHeight
		}
		if floors[tick] = height; world.HasWater {
			floors[tick] = max(height, world.WaterLevel)
		}
	}
	if glide {
		const descent = 0.3 * flightSpeed / TickRate
		for tick := 1; tick < len(floors); tick++ {
			floors[tick] = max(floors[tick], floors[tick-1]-descent)
		}
		for tick := len(floors) - 2; tick >= 0; tick-- {
			floors[tick] = max(floors[tick], floors[tick+1]-descent)
		}
	}
	return Route{r.ticks, func(tick int) components.Transform {
		at := r.at(tick)
		at.Position[1] += floors[tick]
		return at
	}}, nil
}
