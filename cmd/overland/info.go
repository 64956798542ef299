package main

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/modelfile"
	"github.com/overland-engine/overland/internal/retry"
)

type infoCommand struct {
	worldFlags
	At     []float64 `xor:"point" placeholder:"X,Z" help:"Give the height of the ground here."`
	LonLat []float64 `xor:"point" name:"lonlat" placeholder:"LON,LAT" help:"The same, for a world that has coordinates."`
	JSON   bool      `name:"json" help:"Print JSON."`
}

func (i *infoCommand) Validate() error {
	if modelfile.Is(i.World) && (i.At != nil || i.LonLat != nil) {
		return errors.New("a model has no ground to give the height of")
	}
	return errors.Join(checkPoint("at", "X,Z", i.At), checkPoint("lonlat", "LON,LAT", i.LonLat))
}

func (i *infoCommand) Run(ctx context.Context, c *console) error {
	if modelfile.Is(i.World) {
		return i.describeModel(ctx, c)
	}
	return i.withWorld(ctx, c, func(world *assets.World) error {
		data := world.Extent()
		facts := worldFacts{
			Name: world.Name, Width: data.Width(), Depth: data.Depth(), Lowest: world.MinHeight, Highest: world.MaxHeight,
			Placements: world.PlacementCount, Models: world.ModelCount, Start: [2]float64{world.StartX, world.StartZ},
		}
		if crs := world.Geo.DescribeCRS(); crs != "" {
			facts.CRS = &crs
		}
		if i.LonLat != nil {
			x, z, known := world.Geo.FromLonLat(i.LonLat[0], i.LonLat[1])
			if !known {
				return fmt.Errorf("%s has no coordinate system in which --lonlat can be placed; use --at X,Z", world.Name)
			}
			i.At = []float64{x, z}
		}
		if i.At == nil {
			return c.result(facts, i.JSON)
		}
		height, found, err := retry.Heights(world).HeightAt(ctx, i.At[0], i.At[1])
		if err != nil {
			return err
		}
		point := pointFacts{worldFacts: facts}
		if lon, lat, isKnown := world.Geo.ToLonLat(i.At[0], i.At[1]); isKnown {
			point.LonLat = &[2]float64{lon, lat}
		}
		if found {
			point.Height = new(math.Round(height*1000) / 1000) // finer digits are float32's, not the data's
		}
		return c.result(point, i.JSON)
	})
}

func (i *infoCommand) describeModel(ctx context.Context, c *console) error {
	model, notes, err := modelfile.Read(ctx, i.World)
	if err != nil {
		return err
	}
	for _, note := range notes {
		c.say(i.World + ": " + note)
	}
	bounds := model.Bounds()
	return c.result(modelFacts{model.Levels[0].Triangles(), bounds.Min, bounds.Max, len(model.Textures)}, i.JSON)
}

type worldFacts struct {
	Name       string     `json:"name"`
	Width      float64    `json:"width"`
	Depth      float64    `json:"depth"`
	Lowest     float64    `json:"min_height"`
	Highest    float64    `json:"max_height"`
	Placements int        `json:"placements"`
	Models     int        `json:"models"`
	Start      [2]float64 `json:"start"`
	CRS        *string    `json:"crs"`
}

func (f worldFacts) String() string {
	text := fmt.Sprintf("%s\nsize        %.7g × %.7g m\nheights     %.1f to %.1f m\nplacements  %d\nmodels      %d\nstart       %.0f,%.0f\n",
		f.Name, f.Width, f.Depth, f.Lowest, f.Highest, f.Placements, f.Models, f.Start[0], f.Start[1])
	if f.CRS != nil {
		text += "crs         " + *f.CRS + "\n"
	}
	return text
}

type pointFacts struct {
	worldFacts
	Height *float64    `json:"height"`
	LonLat *[2]float64 `json:"lonlat"`
}

func (f pointFacts) String() string {
	text := f.worldFacts.String()
	if f.LonLat != nil {
		text += fmt.Sprintf("lonlat      %.7f,%.7f\n", f.LonLat[0], f.LonLat[1])
	}
	if f.Height == nil {
		return text + "height      no ground there\n"
	}
	return fmt.Sprintf("%sheight      %v m\n", text, math.Round(*f.Height*100)/100)
}

type modelFacts struct {
	Triangles int        `json:"triangles"`
	Min       [3]float64 `json:"min"`
	Max       [3]float64 `json:"max"`
	Textures  int        `json:"textures"`
}

func (f modelFacts) String() string {
	return fmt.Sprintf("triangles  %d\nmin        %.5g\nmax        %.5g\ntextures   %d\n", f.Triangles, f.Min, f.Max, f.Textures)
}
