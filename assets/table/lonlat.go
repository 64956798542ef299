package table

import (
	"errors"
	"fmt"
	"math"

	"github.com/overland-engine/overland/assets"
)

// project turns the rows' longitudes and latitudes, if they have them, into x and z.
func (t *Table) project(geo *assets.Georeference) error {
	for i := 0; t.LonLat && i < len(t.Rows); i++ {
		position := &t.Rows[i].Position
		x, z, ok := geo.FromLonLat(position[0], position[2])
		if !ok {
			return errors.New("lon and lat cannot be placed, as the world is not in degrees or a projection that Overland knows; give x and z in metres")
		}
		if !(math.Hypot(x, z) <= largest) {
			return fmt.Errorf("row %d: lon and lat are outside the domain of the world's projection", t.Rows[i].Line)
		}
		position[0], position[2] = x, z
	}
	t.LonLat = false
	return nil
}
