package terrain

import "math"

// A mesh is a right-triangulated irregular network (Evans, Kirkpatrick and Townsend): a triangle is
// halved from its right angle to its hypotenuse until it is close enough to the grid. How close is
// judged from the eye, with the nested spheres of Lindstrom and Pascucci, so that it has no cracks.

// Eye says from where a chunk is seen, and how well. Lengths are in sides of the chunk.
type Eye struct {
	// X and Z are measured from the chunk's north-west corner.
	X, Z float64
	// Above is the least vertical distance to the chunk.
	Above float32
	// Tolerance is the error in metres that may be left at a distance of 1.
	Tolerance float32
	// Morph is 1 for the shape of the parent's grid, and falls to 0 for the chunk's own.
	Morph float32
	// Limits bound what can be seen: where x×[0] + z×[1] + [2] is not negative, measured from the eye.
	Limits [4][3]float32
}

// Vertex is a corner of a mesh. X and Z are measured from the eye in sides of the chunk; Y is in metres.
type Vertex struct{ X, Y, Z float32 }

// Gap is not a vertex: it parts the stretches of an edge.
const Gap = math.MaxUint16

const (
	gridSamples = (Cells + 1) * (Cells + 1)
	// A vertex rises from its hypotenuse as its error grows from the tolerance to this many times that.
	risenError = 1.4
)

// Mesher makes meshes, reusing its memory. The zero value is ready to use.
type Mesher struct {
	Vertices []Vertex
	// Triangles index Vertices, anticlockwise seen from above. Every halving is a vertical plane, so
	// they are in an exact order: none comes after one that can hide it.
	Triangles [][3]uint16

	chunk *Chunk
	// errors and stride are the chunk's, one load nearer.
	errors []meshError
	stride uint
	eye    Eye
	// columns and rows are where the grid's lines are, and then where they are drawn.
	columns, rows [2 * Cells][2]float32
	// radii, for each level, holds every smaller triangle that can force a halving.
	radii [16]float32
	// least is an error too small to matter anywhere in the chunk.
	least float32
	// numbers holds each sample's vertex number plus one.
	numbers [gridSamples]uint16
	// corners is indexed by those.
	corners [gridSamples + 1]corner
	edge    [Cells + 1]uint16
	// warmth keeps the compiler from dropping the reads of warm.
	warmth uint32
}

// point holds a sample's row and column, so that the mean of two points is their middle.
type point uint

const pointBits = 7 // for each

func pointAt(column, row int) point { return point(row<<pointBits | column) }

func (p point) row() uint    { return uint(p >> pointBits & (2*Cells - 1)) }
func (p point) column() uint { return uint(p & (2*Cells - 1)) }

// corner is all that dividing needs of a vertex, in one register. From the low bits up, it holds its
// point, a bit for each limit that it passes, one for having no ground, its number plus one, and the
// square of its distance across the map. So the greater of two corners is the farther.
type corner uint64

const (
	beyondShift = 2 * pointBits
	voidShift   = beyondShift + 4
	numberShift = voidShift + 1
	reachShift  = 32

	beyondAny corner = 0xf << beyondShift
)

func (c corner) point() point   { return point(c & (1<<beyondShift - 1)) }
func (c corner) vertex() uint16 { return uint16(uint32(c)>>numberShift) - 1 }

// Mesh replaces the vertices and triangles with those that an eye needs of a chunk.
func (m *Mesher) Mesh(c *Chunk, eye *Eye) {
	m.chunk, m.eye, m.Vertices, m.Triangles = c, *eye, m.Vertices[:0], m.Triangles[:0]
	m.errors, m.stride = c.errors, uint(c.Grid.Stride)
	n := c.Grid.Cells
	clear(m.numbers[:len(c.Grid.Samples)])
	for i := range n + 1 {
		at := float64(i) / float64(n)
		m.columns[i] = [2]float32{float32(at - eye.X), float32(max(c.limit.MinX, min(at, c.limit.MaxX)) - eye.X)}
		m.rows[i] = [2]float32{float32(at - eye.Z), float32(max(c.limit.MinZ, min(at, c.limit.MaxZ)) - eye.Z)}
	}
	levels, offset := 1, 1.01/float32(n)
	for ; 1<<levels < n*n; levels, offset = levels+1, offset*math.Sqrt2 {
		m.radii[levels+1] = m.radii[levels] + offset
	}
	x, z := float32(max(-eye.X, eye.X-1, 0)), float32(max(-eye.Z, eye.Z-1, 0))
	m.least = eye.Tolerance * root(x*x+z*z+eye.Above*eye.Above)

	m.warm()
	add := func(p point) corner { return m.add(p, c.Grid.Samples[m.index(p)]) }
	nw, ne, sw, se := add(pointAt(0, 0)), add(pointAt(n, 0)), add(pointAt(0, n)), add(pointAt(n, n))
	if sw < ne {
		nw, ne, sw, se = se, sw, ne, nw
	}
	m.divide(se, nw, sw, levels)
	m.divide(nw, se, ne, levels)
	m.chunk, m.errors = nil, nil
}

// warm reads the chunk in order. Drawing has pushed it out of the processor's cache since the last
// frame, and dividing would wait for its lines one at a time.
func (m *Mesher) warm() {
	const lineBytes = 64
	samples, errors, sum := m.chunk.Grid.Samples, m.errors, uint32(0)
	for i := 0; i < len(errors); i += lineBytes / 2 {
		sum += uint32(errors[i])
	}
	for i := 0; i < len(samples); i += lineBytes / 4 {
		sum += math.Float32bits(samples[i])
	}
	m.warmth = sum
}

func (m *Mesher) index(p point) uint { return p.row()*m.stride + p.column() }

// divide meshes the triangle with hypotenuse ab and a right angle at c, which can be halved level times.
func (m *Mesher) divide(a, b, c corner, level int) {
	for ; a&b&c&beyondAny == 0; level-- {
		var middle corner
		if level > 0 {
			p := (a.point() + b.point()) / 2
			if i := m.index(p); m.numbers[i] != 0 {
				middle = m.corners[m.numbers[i]]
			} else if worst := m.errors[i].metres(); worst > m.least {
				x, z := m.columns[p.column()][0], m.rows[p.row()][0]
				if allowed := m.eye.Tolerance * (root(x*x+z*z+m.eye.Above*m.eye.Above) - m.radii[level&15]); worst > allowed {
					middle = m.rise(a, b, worst, allowed, level)
				}
			}
		}
		switch {
		case middle == 0:
			if (a|b|c)>>voidShift&1 == 0 {
				// Appending a filled array would stall on reading its narrow stores back.
				m.Triangles = append(m.Triangles, [3]uint16{})
				last := &m.Triangles[len(m.Triangles)-1]
				last[0], last[1], last[2] = a.vertex(), b.vertex(), c.vertex()
			}
			return
		case a > b:
			m.divide(c, a, middle, level-1)
			a, b, c = b, c, middle
		default:
			m.divide(b, c, middle, level-1)
			a, b, c = c, a, middle
		}
	}
}

// rise adds the middle of a hypotenuse whose error is more than is allowed. It returns 0 if the chunk
// still has its parent's shape there.
func (m *Mesher) rise(a, b corner, worst, allowed float32, level int) corner {
	p, share := (a.point()+b.point())/2, float32(1)
	if worst < risenError*allowed {
		share = (worst/allowed - 1) / (risenError - 1)
	}
	height := m.chunk.Grid.Samples[m.index(p)]
	if level <= 2 && m.chunk.halvesParent && worst < edgeOfGround/2 {
		if share *= 1 - m.eye.Morph; share == 0 {
			return 0
		}
	}
	if share < 1 {
		from := (m.Vertices[a.vertex()].Y + m.Vertices[b.vertex()].Y) / 2
		height = from + (height-from)*share
	}
	return m.add(p, height)
}

func (m *Mesher) add(p point, height float32) corner {
	column, row := &m.columns[p.column()], &m.rows[p.row()]
	beyond := func(i int) uint32 {
		limit := &m.eye.Limits[i]
		return math.Float32bits(column[1]*limit[0]+row[1]*limit[1]+limit[2]) >> 31 << (beyondShift + i)
	}
	m.Vertices = append(m.Vertices, Vertex{column[1], height, row[1]})
	number := len(m.Vertices)
	c := corner(p) | corner(beyond(0)|beyond(1)|beyond(2)|beyond(3)) | corner(number)<<numberShift |
		corner(math.Float32bits(column[0]*column[0]+row[0]*row[0]))<<reachShift
	if isNaN(height) {
		c |= 1 << voidShift
	}
	m.numbers[m.index(p)], m.corners[number] = uint16(number), c
	return c
}

// Edge lists the vertices along a side of the last mesh, which was of this chunk, from the north or the
// west. It has a [Gap] wherever the ground breaks off, and is lent until the next call.
func (m *Mesher) Edge(c *Chunk, side Side) []uint16 {
	edge := m.edge[:0]
	first, step := c.Along(side)
	for i := range c.Grid.Stride {
		if at := first + i*step; isNaN(c.Grid.Samples[at]) {
			edge = append(edge, Gap)
		} else if m.numbers[at] != 0 {
			edge = append(edge, m.numbers[at]-1)
		}
	}
	return edge
}

func root(square float32) float32 { return float32(math.Sqrt(float64(square))) }
