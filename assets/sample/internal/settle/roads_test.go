package settle

import (
	"slices"
	"testing"

	"github.com/overland-engine/overland/assets/sample/internal/land"
	"github.com/overland-engine/overland/assets/sample/internal/models"
)

func TestRoadsStayDryExceptOnBridges(t *testing.T) {
	island := land.New()
	country := New(island, models.NewCatalogue())
	var scratch land.Scratch
	tracks := 0
	for plan := range country.Plans(island.Map.Rect()) {
		for _, track := range plan.Tracks {
			tracks++
			at := track.From
			scratch.Reset()
			ground := island.Heights(&scratch, land.Covering(land.FirmZoom, around(1, at)))
			bridged := slices.ContainsFunc(plan.Pieces, func(p Piece) bool {
				return at.Sub(Point{p.Position[0], p.Position[2]}).Len() < models.BridgeReach
			})
			if height := ground.Interpolate(at.Elem()); height < 0 && !bridged {
				t.Errorf("the road at %.0f is %.1f m under water", at, -height)
				break
			}
		}
	}
	if tracks < 10_000 {
		t.Errorf("there are only %d lengths of road", tracks)
	}
}
