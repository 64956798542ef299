package settle

import "github.com/overland-engine/overland/assets/sample/internal/models"

// Beacon is where one beacon stands.
type Beacon struct {
	// ID is that of its placement.
	ID   uint64
	Name string
	X, Z float64
}

// Beacons lists the beacons, the nearest to the start first. Each is on ground that is level enough,
// by a summit or a landmark. No site or grove has an ID as high as theirs.
func Beacons() []Beacon {
	const first = 1 << 62
	return []Beacon{
		{first, "Lakeside", 25303, 21895},
		{first + 1, "Nine Stones", 19850, 25596},
		{first + 2, "The Crown", 27270, 31118},
		{first + 3, "Eastwatch", 46780, 28018},
		{first + 4, "Gull Point", 60228, 9452},
		{first + 5, "South Horn", 37536, 53510},
		{first + 6, "Red Castle", 9845, 55590},
		{first + 7, "Far Isle", 4597, 14901},
	}
}

func (c *Country) raiseBeacons() {
	const reach = 50
	for _, beacon := range Beacons() {
		at := Point{beacon.X, beacon.Z}
		c.addSite(around(reach, at), func(p *planner) {
			if p.build(models.Beacon, at, 0) {
				p.plan.Pieces[0].ID, p.plan.Yards = beacon.ID, nil
			}
		})
	}
}
