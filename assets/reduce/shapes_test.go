package reduce_test

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
)

var (
	white = [4]uint8{255, 255, 255, 255}
	red   = [4]uint8{200, 20, 20, 255}
)

func modelOf(parts ...assets.Part) *assets.Model {
	return &assets.Model{Levels: []assets.Level{{Parts: parts}}}
}

func narrow(v mgl64.Vec3) [3]float32 { return [3]float32{float32(v[0]), float32(v[1]), float32(v[2])} }

func widen(v [3]float32) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// addGrid adds a sheet of quads, which faces the way of u × v.
func addGrid(part *assets.Part, columns, rows int, vertex func(u, v float64) assets.Vertex) {
	first, stride := uint32(len(part.Vertices)), uint32(columns+1)
	for row := range rows + 1 {
		for column := range columns + 1 {
			part.Vertices = append(part.Vertices, vertex(float64(column)/float64(columns), float64(row)/float64(rows)))
			if at := first + uint32(row)*stride + uint32(column); row < rows && column < columns {
				part.Indices = append(part.Indices, at, at+1, at+stride+1, at, at+stride+1, at+stride)
			}
		}
	}
}

func addBox(part *assets.Part, low, size mgl64.Vec3, colour [4]uint8) {
	for side := range 6 {
		axis, far := side/2, float64(side%2)
		addGrid(part, 1, 1, func(u, v float64) assets.Vertex {
			if far == 0 {
				u, v = v, u
			}
			p, normal := low, mgl64.Vec3{}
			normal[axis] = 2*far - 1
			for i, share := range [3]float64{far, u, v} {
				p[(axis+i)%3] += share * size[(axis+i)%3]
			}
			return assets.Vertex{Position: narrow(p), Normal: narrow(normal), Color: colour}
		})
	}
}

func sphere(rows int) *assets.Model {
	var part assets.Part
	addGrid(&part, 2*rows, rows, func(u, v float64) assets.Vertex {
		p := narrow(mgl64.SphericalToCartesian(1, math.Pi*(1-v), 2*math.Pi*u))
		return assets.Vertex{Position: p, Normal: p, Color: white}
	})
	return modelOf(part)
}

// cottage is made of separate shells: white walls with studs, a roof of red planks and a thin mast.
func cottage() *assets.Model {
	var walls, roof assets.Part
	addBox(&walls, mgl64.Vec3{0, 0, 0}, mgl64.Vec3{6, 3, 4}, white)
	addBox(&walls, mgl64.Vec3{1, 3, 1}, mgl64.Vec3{0.05, 3, 0.05}, white)
	for i := range 24 {
		x := float64(i) / 4
		addBox(&walls, mgl64.Vec3{x, float64(i%5) / 2, 3.9}, mgl64.Vec3{0.15, 0.15, 0.2}, white)
		addBox(&roof, mgl64.Vec3{x, 2.95, -0.2}, mgl64.Vec3{0.24, 0.3 + float64(i%3)/50, 4.4}, red)
	}
	roof.Material.TwoSided = true
	return modelOf(walls, roof)
}

// cone has one point that meets every triangle.
func cone(sides int) *assets.Model {
	var part assets.Part
	addGrid(&part, sides, 1, func(u, v float64) assets.Vertex {
		sin, cos := math.Sincos(2 * math.Pi * u)
		normal := mgl64.Vec3{sin, 1, cos}.Normalize()
		return assets.Vertex{Position: narrow(mgl64.Vec3{sin * (1 - v), v, cos * (1 - v)}), Normal: narrow(normal), Color: red}
	})
	return modelOf(part)
}

// street sets copies of a model side by side.
func street(m *assets.Model, copies int) *assets.Model {
	var parts []assets.Part
	for n := range copies {
		shift := mgl64.Vec3{float64(n % 4), 0, float64(n / 4)}.Mul(2 * m.Bounds().Radius())
		for _, part := range m.Levels[0].Parts {
			part.Vertices = append([]assets.Vertex(nil), part.Vertices...)
			for i := range part.Vertices {
				part.Vertices[i].Position = narrow(widen(part.Vertices[i].Position).Add(shift))
			}
			parts = append(parts, part)
		}
	}
	return modelOf(parts...)
}
