package generate

import (
	"bufio"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"

	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"
)

// Model returns a GLB file of a rough tower, 10 m wide and 20 m tall, with about that many triangles.
func Model(triangles int) (string, error) {
	return Kept(fmt.Sprintf("tower-%d.glb", triangles), func(path string) error {
		side := int(math.Sqrt(float64(triangles) / 2))
		var positions [][3]float32
		var indices []uint32
		for y := range side + 1 {
			for x, bump := range (fractal{5, 5, 0.5}).row(y, side) {
				sin, cos := math.Sincos(2 * math.Pi * float64(x) / float64(side))
				positions = append(positions, [3]float32{(5 + bump/2) * float32(sin), 20 * float32(y) / float32(side), (5 + bump/2) * float32(cos)})
				if here, next, up := uint32(y*side+x), uint32(y*side+(x+1)%side), uint32(side); y < side {
					indices = append(indices, here, next, next+up, here, next+up, here+up)
				}
			}
		}
		doc := gltf.NewDocument()
		doc.Meshes = []*gltf.Mesh{{Primitives: []*gltf.Primitive{{
			Indices: new(modeler.WriteIndices(doc, indices)), Attributes: gltf.PrimitiveAttributes{gltf.POSITION: modeler.WritePosition(doc, positions)},
		}}}}
		doc.Nodes, doc.Scenes[0].Nodes = []*gltf.Node{{Mesh: new(0)}}, []int{0}
		return gltf.SaveBinary(doc, path)
	})
}

// Table returns placements of one [Model], on the ground of a square some metres across.
func Table(rows, triangles int, across float64) (string, error) {
	model, err := Model(triangles)
	if err != nil {
		return "", err
	}
	return Kept(fmt.Sprintf("table-%d-%d-%g.csv", rows, triangles, across), func(path string) error {
		return writeFile(path, func(file *bufio.Writer) {
			random := rand.New(rand.NewPCG(6, 7))
			_, _ = file.WriteString("model,x,z,yaw,scale\n")
			for range rows {
				fmt.Fprintf(file, "%s,%.2f,%.2f,%.1f,%.2f\n", filepath.Base(model), across*random.Float64(), across*random.Float64(), 360*random.Float64(), 0.3+random.Float64())
			}
		})
	})
}
