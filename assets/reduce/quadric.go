package reduce

// quadric gives the weighted sum of a position's squared distances from some planes.
type quadric struct {
	xx, yy, zz, xy, xz, yz float64
	linear                 vector
	constant, weight       float64
}

func planeQuadric(normal, through vector, weight float64) quadric {
	n, offset := normal.scale(weight), -normal.dot(through)
	return quadric{
		n.x * normal.x, n.y * normal.y, n.z * normal.z, n.x * normal.y, n.x * normal.z, n.y * normal.z,
		n.scale(offset), weight * offset * offset, weight,
	}
}

func (q *quadric) add(o *quadric) {
	q.xx, q.yy, q.zz = q.xx+o.xx, q.yy+o.yy, q.zz+o.zz
	q.xy, q.xz, q.yz = q.xy+o.xy, q.xz+o.xz, q.yz+o.yz
	q.linear, q.constant, q.weight = q.linear.add(o.linear), q.constant+o.constant, q.weight+o.weight
}

func (q *quadric) times(p vector) vector {
	return vector{q.xx*p.x + q.xy*p.y + q.xz*p.z, q.xy*p.x + q.yy*p.y + q.yz*p.z, q.xz*p.x + q.yz*p.y + q.zz*p.z}
}

// cost returns the mean squared distance of p from the planes.
func (q *quadric) cost(p vector) float64 {
	return (p.dot(q.times(p).add(q.linear.scale(2))) + q.constant) / q.weight
}

// best returns the cheapest position. A slight pull to near settles what the planes leave free.
func (q *quadric) best(near vector) vector {
	pull := q.weight * 1e-2
	x, y, z := vector{q.xx + pull, q.xy, q.xz}, vector{q.xy, q.yy + pull, q.yz}, vector{q.xz, q.yz, q.zz + pull}
	slope, yz := q.times(near).add(q.linear), y.cross(z)
	step := vector{slope.dot(yz), slope.dot(z.cross(x)), slope.dot(x.cross(y))}
	return near.sub(step.scale(1 / x.dot(yz)))
}
