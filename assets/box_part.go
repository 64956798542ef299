package assets

// BoxPart returns the twelve triangles of a box, facing outwards, in the grey of a placeholder.
func BoxPart(box Box) Part {
	part := Part{Vertices: make([]Vertex, 0, 24), Indices: make([]uint32, 0, 36)}
	ends := [2][3]float64{box.Min, box.Max}
	for face := range 6 {
		axis, end := face/2, face%2
		u, v := (axis+2-end)%3, (axis+1+end)%3
		first := uint32(len(part.Vertices))
		for _, corner := range [4][2]int{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
			vertex := Vertex{UV: [2]float32{float32(corner[0]), float32(corner[1])}, Color: [4]uint8{170, 166, 160, 255}}
			vertex.Position[axis], vertex.Normal[axis] = float32(ends[end][axis]), float32(2*end-1)
			vertex.Position[u], vertex.Position[v] = float32(ends[corner[0]][u]), float32(ends[corner[1]][v])
			part.Vertices = append(part.Vertices, vertex)
		}
		part.Indices = append(part.Indices, first, first+1, first+2, first, first+2, first+3)
	}
	return part
}
