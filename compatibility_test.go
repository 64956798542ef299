package overland_test

import (
	"bytes"
	"maps"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/assets/pack"
	"github.com/overland-engine/overland/assets/table"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/game/traverse"
)

// releaseDirectory holds files from the first release (commit 10cc99b): source/ is a world that it
// accepted, pack/ is its bake of that world, and route.json is from its Route.Write. Never regenerate them.
const releaseDirectory = "testdata/release1"

func TestReleasedPackOpens(t *testing.T) {
	world, err := pack.Open(os.DirFS(releaseDirectory+"/pack"), "pack")
	if err != nil {
		t.Fatal(err)
	}
	checkReleasedWorld(t, world)
}

func TestReleasedManifestOpens(t *testing.T) {
	world, err := open.World(t.Context(), releaseDirectory+"/source/world.toml", open.Options{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	checkReleasedWorld(t, world)
}

func TestReleasedRouteRoundTrips(t *testing.T) {
	data, err := os.ReadFile(releaseDirectory + "/route.json")
	if err != nil {
		t.Fatal(err)
	}
	route, err := traverse.ReadRoute(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	expectedPoses := []components.Transform{
		{Position: mgl64.Vec3{20, 75.5, 24}, Yaw: 45, Pitch: -10},
		{Position: mgl64.Vec3{20.1, 75.625, 23.9}, Yaw: -179.5, Pitch: 1e-7},
		{Position: mgl64.Vec3{100, 310, 0}, Yaw: 360, Pitch: 89},
	}
	var poses []components.Transform
	for tick := range route.Len() {
		poses = append(poses, route.At(tick))
	}
	if !slices.Equal(poses, expectedPoses) {
		t.Errorf("poses = %+v, expected %+v", poses, expectedPoses)
	}
	var output bytes.Buffer
	if err := route.Write(&output); err != nil || !bytes.Equal(output.Bytes(), data) {
		t.Errorf("Write = %q, %v; expected %q", output.Bytes(), err, data)
	}
}

// checkReleasedWorld compares world with the values in the source directory, and closes it.
func checkReleasedWorld(t *testing.T, world *assets.World) {
	for name, checkLayer := range map[string]func(*testing.T, *assets.World){
		"info":       checkReleasedInfo,
		"terrain":    checkReleasedTerrain,
		"imagery":    checkReleasedImagery,
		"placements": checkReleasedPlacements,
		"model":      checkReleasedModel,
	} {
		t.Run(name, func(t *testing.T) { checkLayer(t, world) })
	}
	if err := world.Close(); err != nil {
		t.Error(err)
	}
}

func checkReleasedInfo(t *testing.T, world *assets.World) {
	for _, field := range []struct {
		name             string
		actual, expected any
	}{
		{"Name", world.Name, "Slope & <signs>"},
		{"Attribution", world.Attribution, "Generated heights; Generated colors"},
		{"Extent", world.Extent(), assets.Rect{MaxX: 128, MaxZ: 64}},
		{"MinHeight", world.MinHeight, 50.0},
		{"MaxHeight", world.MaxHeight, 270.0},
		{"PlacementCount", world.PlacementCount, 3},
		{"ModelCount", world.ModelCount, 1},
		{"HasWater", world.HasWater, true},
		{"WaterLevel", world.WaterLevel, 55.5},
		{"StartX", world.StartX, 20.0},
		{"StartZ", world.StartZ, 24.0},
		{"StartYaw", world.StartYaw, 45.0},
	} {
		if field.actual != field.expected {
			t.Errorf("%s = %v, expected %v", field.name, field.actual, field.expected)
		}
	}
}

func checkReleasedTerrain(t *testing.T, world *assets.World) {
	reader := assets.HeightReader{World: world}
	for row := range 17 {
		for column := range 33 {
			storedValue := 1000 + 10*column + 3*row + column*row
			expected := -200 + 0.25*float64(storedValue)
			height, found, err := reader.At(t.Context(), float64(4*column), float64(4*row))
			if err != nil || !found || !(math.Abs(height-expected) < 1e-3) {
				t.Fatalf("height at column %d, row %d = %g, %v, %v; expected %g", column, row, height, found, err, expected)
			}
		}
	}
	if height, found, err := reader.At(t.Context(), 200, 200); found || err != nil {
		t.Errorf("height outside the heightmap = %g, %v, %v; expected no ground", height, found, err)
	}
}

func checkReleasedImagery(t *testing.T, world *assets.World) {
	tile, err := world.Imagery.Image(t.Context(), caches.RootKey)
	if err != nil {
		t.Fatal(err)
	}
	for row := range 16 {
		for column := range 32 {
			expected := [4]uint8{uint8(8 * column), uint8(16 * row), 200, 255}
			if pixel := *tile.Pixel(column, row); pixel != expected {
				t.Fatalf("pixel at column %d, row %d = %v, expected %v", column, row, pixel, expected)
			}
		}
	}
}

func checkReleasedPlacements(t *testing.T, world *assets.World) {
	type record struct {
		modelPath, label string
		transform        assets.Transform
	}
	// Saved games store IDs, so the hash of a name and the default ID of a row are released too.
	const namedID, defaultID uint64 = 13672781405758081110, 13968551488429653898
	if id := table.ID("north-gate"); id != namedID {
		t.Errorf(`table.ID("north-gate") = %d, expected %d`, id, namedID)
	}
	expectedRecords := map[uint64]record{
		7:         {"sign.gltf", "Harbor", assets.Transform{Position: mgl64.Vec3{8, 58.75, 12}, Yaw: 90, Scale: 2}},
		namedID:   {"sign.gltf", "Süd, 2 km", assets.Transform{Position: mgl64.Vec3{100, 300, 20}, Yaw: 30, Pitch: 10, Roll: -5, Scale: 1.5}},
		defaultID: {"sign.gltf", "", assets.Transform{Position: mgl64.Vec3{64, 140, 40}, Scale: 1}},
	}
	records := map[uint64]record{}
	for zoom := range caches.MaxZoom + 1 {
		if world.CellZooms&(1<<zoom) == 0 {
			continue
		}
		// At each zoom that has placements, the north-west cell contains all of them.
		cell, err := world.Placements.Cell(t.Context(), world.TileAt(zoom, 0, 0))
		if err != nil {
			t.Fatal(err)
		}
		for index, placement := range cell.Placements {
			label, _ := cell.Property(index, "label")
			records[placement.ID] = record{cell.Models[placement.Model].Path, label, placement.Transform}
		}
	}
	if !maps.Equal(records, expectedRecords) {
		t.Errorf("placements = %+v, expected %+v", records, expectedRecords)
	}
}

func checkReleasedModel(t *testing.T, world *assets.World) {
	model, err := world.Models.Model(t.Context(), "sign.gltf")
	if err != nil {
		t.Fatal(err)
	}
	if len(model.Levels[0].Parts) != 1 || len(model.Textures) != 1 {
		t.Fatalf("part count = %d and texture count = %d, expected 1 and 1", len(model.Levels[0].Parts), len(model.Textures))
	}
	part := model.Levels[0].Parts[0]
	var vertices [][5]float32
	for _, index := range part.Indices {
		vertex := part.Vertices[index]
		vertices = append(vertices, [5]float32{vertex.Position[0], vertex.Position[1], vertex.Position[2], vertex.UV[0], vertex.UV[1]})
	}
	expectedVertices := [][5]float32{
		{-1, 0, 0, 0, 1}, {1, 0, 0, 1, 1}, {1, 3, 0, 1, 0},
		{-1, 0, 0, 0, 1}, {1, 3, 0, 1, 0}, {-1, 3, 0, 0, 0},
	}
	if !slices.Equal(vertices, expectedVertices) {
		t.Errorf("triangle vertices (x, y, z, u, v) = %v, expected %v", vertices, expectedVertices)
	}
	if expected := (assets.Material{Texture: 1, WrapU: assets.Clamp, WrapV: assets.Mirror, TwoSided: true}); part.Material != expected {
		t.Errorf("material = %+v, expected %+v", part.Material, expected)
	}
	texture := model.Textures[0]
	expectedPixels := []uint8{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 0, 255}
	if texture.Width != 2 || texture.Height != 2 || !bytes.Equal(texture.Mips[0], expectedPixels) {
		t.Errorf("texture = %+v, expected 2×2 pixels %v", texture, expectedPixels)
	}
}
