package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
)

// The range of the numbers in a manifest, in metres or degrees.
const (
	smallest = 1e-6
	largest  = 1e9
)

// Validate reports the first key that cannot be used.
func (m *Manifest) Validate() error {
	if err := m.validateWoW(); err != nil {
		return err
	}
	for section, source := range m.Sources() {
		switch {
		case strings.TrimSpace(*source) == "":
			return fmt.Errorf("[%s] needs a source", section)
		case strings.ContainsFunc(*source, unicode.IsControl):
			return fmt.Errorf("%s.source holds a control character; %s", section, backslashAdvice)
		}
	}
	const mercatorEnds = 85.05
	if m.Latitude != nil && !(math.Abs(*m.Latitude) <= mercatorEnds) {
		return fmt.Errorf("latitude is %g, expected a number from %g to %g", *m.Latitude, -mercatorEnds, mercatorEnds)
	}
	return cmp.Or(m.Terrain.validate(), m.Imagery.validate(m.Terrain != nil), m.Water.validate(), m.Start.validate())
}

func (m *Manifest) validateWoW() error {
	switch w := m.WoW; {
	case w == nil:
		return nil
	case m.Terrain != nil || m.Imagery != nil || m.Placements != nil || m.Latitude != nil:
		return errors.New("[wow] takes the place of [terrain], [imagery], [placements] and latitude; remove those, or [wow]")
	case len(w.Data) == 0 || slices.ContainsFunc(w.Data, func(data string) bool { return strings.TrimSpace(data) == "" || IsURL(data) }):
		return errors.New(`[wow] needs data: a folder of MPQ archives or of loose files, such as data = "client/Data"`)
	case strings.ContainsFunc(strings.Join(w.Data, ""), unicode.IsControl):
		return errors.New("wow.data holds a control character; " + backslashAdvice)
	case strings.TrimSpace(w.Map) == "" || strings.ContainsAny(w.Map, `/\`) || strings.ContainsFunc(w.Map, unicode.IsControl):
		return errors.New(`[wow] needs a map: the name of one folder in World\Maps, such as map = "Azeroth"`)
	}
	return nil
}

func (t *Terrain) validate() error {
	switch {
	case t == nil:
		return nil
	case len(t.Source) == 0:
		return errors.New("[terrain] needs a source")
	case t.Width != nil && *t.Width < 2:
		return fmt.Errorf("terrain.width is %d, expected at least 2", *t.Width)
	case t.TileOverlap != nil && *t.TileOverlap < 0:
		return fmt.Errorf("terrain.tile_overlap is %d, expected at least 0", *t.TileOverlap)
	case t.ByteOrder != "" && t.ByteOrder != "little" && t.ByteOrder != "big":
		return fmt.Errorf(`terrain.byte_order is %q, expected "little" or "big"`, t.ByteOrder)
	case t.Spacing != nil && t.Size != nil:
		return fmt.Errorf("terrain.spacing is %g and terrain.size is %g; give one of them, not both", *t.Spacing, *t.Size)
	case t.HeightRange != nil && (t.Scale != nil || t.Offset != nil):
		return fmt.Errorf("terrain.height_range is %v; give either that or terrain.scale and terrain.offset, not both", t.HeightRange)
	case len(t.HeightRange) == 2 && t.HeightRange[0] >= t.HeightRange[1]:
		return fmt.Errorf("terrain.height_range is %v, expected the lower height first", t.HeightRange)
	}
	return cmp.Or(
		inRange("terrain.spacing", t.Spacing, smallest),
		inRange("terrain.size", t.Size, smallest),
		inRange("terrain.scale", t.Scale, smallest),
		inRange("terrain.offset", t.Offset, -largest),
		pair("terrain.height_range", t.HeightRange),
		t.Tiles().validate("terrain"),
	)
}

func (i *Imagery) validate(hasTerrain bool) error {
	switch {
	case i == nil:
		return nil
	case i.Filter != "" && i.Filter != "linear" && !i.PixelArt():
		return fmt.Errorf(`imagery.filter is %q, expected "nearest" or "linear"`, i.Filter)
	case hasTerrain && i.PixelArt():
		return errors.New(`imagery.filter = "nearest" is for a world with no terrain, since imagery on terrain is lit and filtered; remove that key, or [terrain]`)
	case hasTerrain && i.PixelSize != nil:
		return errors.New("imagery.pixel_size is for a world with no terrain; remove that key, as the image is fitted to the terrain")
	}
	return cmp.Or(inRange("imagery.pixel_size", i.PixelSize, smallest), i.Tiles().validate("imagery"))
}

func (w *Water) validate() error {
	if w == nil {
		return nil
	}
	return inRange("water.level", &w.Level, -largest)
}

func (s *Start) validate() error {
	switch {
	case s == nil:
		return nil
	case s.At != nil && s.LonLat != nil:
		return fmt.Errorf("start.at is %v and start.lonlat is %v; give one of them, not both", s.At, s.LonLat)
	case len(s.LonLat) == 2 && (math.Abs(s.LonLat[0]) > 360 || math.Abs(s.LonLat[1]) > 90):
		return fmt.Errorf("start.lonlat is %v, expected a longitude and then a latitude, in degrees", s.LonLat)
	}
	return cmp.Or(pair("start.at", s.At), pair("start.lonlat", s.LonLat), inRange("start.yaw", s.Yaw, -largest))
}

func inRange(key string, value *float64, least float64) error {
	if value != nil && (math.IsNaN(*value) || *value < least || *value > largest) {
		return fmt.Errorf("%s is %g, expected a number from %g to %g", key, *value, least, largest)
	}
	return nil
}

func pair(key string, values []float64) error {
	switch {
	case values == nil:
		return nil
	case len(values) != 2:
		return fmt.Errorf("%s must be two numbers, not %d", key, len(values))
	}
	return cmp.Or(inRange(key, &values[0], -largest), inRange(key, &values[1], -largest))
}
