package land

import (
	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample/internal/noise"
)

const (
	// Size is the side of the world in metres.
	Size = 65536
	// TerrainZoom has samples 1 m apart.
	TerrainZoom = 8
	// ImageryZoom has pixels of 0.25 m.
	ImageryZoom = 10
	// mapApron is how far beyond the world's edge subdivision reaches, in samples of zoom 0.
	mapApron = 6
	// meander is how far a river strays from the middle of its valley, in metres.
	meander = 170
)

// Island is the natural ground. It is safe to read from many goroutines.
type Island struct {
	// Map is the height at zoom 0, before rivers are cut.
	Map Grid
	// River is the distance in metres from the middle of the nearest river, negative on one side.
	River Layer
	// Woods is positive where trees grow, if the ground allows.
	Woods Layer
	// Mottle is noise of about -1 to 1 at every scale, to vary colours and roughen their borders.
	Mottle Layer
}

// New makes the island's coarse map.
func New() *Island {
	whole := Window{Width: assets.TileCells + 1, Depth: assets.TileCells + 1}.Padded(mapApron)
	heights, valleys := shapeMap(whole.Padded(1))
	island := &Island{
		Map:    heights,
		River:  Layer{Map: newGrid(whole)},
		Woods:  Layer{newGrid(whole), 100, [...]float32{1: 0.2, 0.15, 0.09, 0.05, ImageryZoom: 0}},
		Mottle: Layer{newGrid(whole), 200, [...]float32{0, 0.25, 0.25, 0.22, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0}},
	}
	for i := range island.River.Map.Values {
		x, z := whole.Sample(i)
		const leastGradient = 2e-5 // keeps the distance finite midway between valleys
		distance := valleys.At(x, z) / noise.Length(noise.Length(valleys.Gradient(x, z)), leastGradient)
		if near := noise.Ramp(900, 400, noise.Abs(distance)); near > 0 {
			distance += near * meander * noise.Smooth(33, float32(x)/2.7, float32(z)/2.7)
		}
		island.River.Map.Values[i] = distance
		broad := noise.Smooth(30, float32(x)/9, float32(z)/9)
		slope := noise.Length(island.Map.Gradient(x, z))
		island.Woods.Map.Values[i] = 0.55*broad + 0.3*noise.White(31, x, z) + min(1.3*slope, 0.42) - 0.33
		island.Mottle.Map.Values[i] = 0.2*noise.White(32, x, z) - 0.4*broad
	}
	return island
}
