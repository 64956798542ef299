package paint

import (
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/sample/internal/land"
	"github.com/overland-engine/overland/assets/sample/internal/noise"
)

const (
	turfLine  = land.TreeLine - 250
	snowLine  = 1300
	rockSlope = 0.95
	deepWater = 24
)

// blur says how a zoom makes up for the detail that it cannot see.
type blur struct {
	// steepen scales slopes, which coarse samples flatten.
	steepen float32
	// slope and woods are how far those vary within a pixel.
	slope, woods float32
}

var blurs = [land.ImageryZoom + 1]blur{
	{1.22, 0.9, 0.6}, {1.12, 0.75, 0.42}, {1.07, 0.6, 0.28}, {1.03, 0.45, 0.16}, {1.01, 0.35, 0.1},
	{1, 0.28, 0.08}, {1, 0.22, 0.08}, {1, 0.2, 0.08}, {1, 0.2, 0.08}, {1, 0.2, 0.08}, {1, 0.2, 0.08},
}

// paintWilds covers the canvas with what nature puts there.
func (c *canvas) paintWilds(island *land.Island, s *land.Scratch) {
	corners := c.Window
	corners.Width++
	corners.Depth++
	c.heights, c.mottle = island.Heights(s, corners), island.Mottle.Grid(s, c.Window)
	woods := island.Woods.Grid(s, corners)
	for z := c.Z; z < c.Z+c.Depth; z++ {
		s.YieldAt(z)
		c.paintWildRow(&woods, z)
	}
}

func (c *canvas) paintWildRow(woods *land.Grid, z int) {
	const side = assets.ImageSide
	mottles, arable, pixels := (*[side]float32)(c.mottle.Row(c.X, z)), (*[side]float32)(c.arable.Row(c.X, z)), (*[4 * side]uint8)(c.from(c.X, z))
	north, south := (*[side + 1]float32)(c.heights.Row(c.X, z)), (*[side + 1]float32)(c.heights.Row(c.X, z+1))
	woodsNorth, woodsSouth := (*[side + 1]float32)(woods.Row(c.X, z)), (*[side + 1]float32)(woods.Row(c.X, z+1))
	b := blurs[c.Zoom]
	// Slopes are taken along the diagonals of a pixel.
	perRise, perSlope, perWoods, steep := b.steepen/(math.Sqrt2*c.pixel), 1/b.slope, 1/b.woods, rockSlope-0.15-b.slope/2
	for i, mottle := range mottles {
		nw, ne, sw, se := north[i], north[i+1], south[i], south[i+1]
		height, slope := (nw+ne+sw+se)*0.25, noise.Length(se-nw, sw-ne)*perRise
		if height < -deepWater {
			arable[i] = 0
			deeps.store(pixels[4*i:])
			continue
		}
		trees := shareOf(0.5 + (land.Woodland((woodsNorth[i]+woodsSouth[i+1])*0.5, height, slope)+0.04*mottle)*perWoods)
		dry := shareOf(0.42 + 0.6*mottle)
		ground, ploughable := lushGrass.mix(dryGrass, dry), share(0)
		if trees > 0 {
			ground = ground.mix(darkWood.mix(paleWood, dry), trees)
		}
		switch {
		case height > turfLine || slope > steep:
			ground = ground.mix(lushTurf.mix(dryTurf, dry), (whole - trees).of(shareOf((height-turfLine)*(1.0/500))))
			ground = mountain(ground, height, slope, mottle, perSlope)
		case slope < 0.25 && height > 3:
			ploughable = (whole - trees).of(shareOf(6 - 24*slope))
		}
		if height < 3 {
			ground = shore(ground, height, mottle)
		}
		if c.Zoom == land.ImageryZoom {
			ground = ground.times(1 + 0.1*noise.White(300, c.X+i, z))
		}
		arable[i] = float32(ploughable)
		ground.store(pixels[4*i:])
	}
}

// mountain bares rock on steep ground, and lays snow on what is high.
func mountain(ground colour, height, slope, mottle, perSlope float32) colour {
	if height > land.TreeLine {
		ground = ground.mix(rock(height, slope, mottle), shareOf(0.5+(slope+(height-land.TreeLine)*(1.0/1100)+0.1*mottle-rockSlope)*perSlope))
		holds := (height-snowLine)*(1.0/600) + 0.62 - slope - 0.2*mottle
		return ground.mix(snow, shareOf(0.5+holds*perSlope).of(shareOf((height-(snowLine-100)+120*mottle)*(1.0/70))))
	}
	if bare := shareOf(0.5 + (slope+0.1*mottle-rockSlope)*perSlope); bare > 0 {
		return ground.mix(rock(height, slope, mottle), bare)
	}
	return ground
}

// rock lies in strata, and is darkest on cliffs.
func rock(height, slope, mottle float32) colour {
	stratum := int8(int32(height*1.5 + 90*mottle))
	return paleRock.mix(darkRock, shareOf(0.3*slope-0.55*mottle+float32(stratum^stratum>>7)*(1.0/360)))
}

// shore lays sand along the water. Beneath it the ground darkens, so that maps show depth.
func shore(ground colour, height, mottle float32) colour {
	ground = ground.mix(sand.times(1+0.05*mottle), shareOf(1.9+0.6*mottle-1.2*height).of(shareOf(3-height)))
	return ground.mix(shallows, shareOf(0.1-0.5*height)).mix(deeps, shareOf(-height*(1.0/deepWater)))
}
