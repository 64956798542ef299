package assets

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Rect is a rectangle on the map, in metres.
type Rect struct {
	MinX, MinZ, MaxX, MaxZ float64
}

// Width is the distance from west to east.
func (r Rect) Width() float64 { return r.MaxX - r.MinX }

// Depth is the distance from north to south.
func (r Rect) Depth() float64 { return r.MaxZ - r.MinZ }

// Contains reports whether the point is inside or on the border.
func (r Rect) Contains(x, z float64) bool {
	return x >= r.MinX && x <= r.MaxX && z >= r.MinZ && z <= r.MaxZ
}

// Overlaps reports whether the rectangles share more than a border.
func (r Rect) Overlaps(o Rect) bool {
	return r.MinX < o.MaxX && o.MinX < r.MaxX && r.MinZ < o.MaxZ && o.MinZ < r.MaxZ
}

// Intersect returns the part of r inside o. It is only meaningful if they overlap.
func (r Rect) Intersect(o Rect) Rect {
	return Rect{max(r.MinX, o.MinX), max(r.MinZ, o.MinZ), min(r.MaxX, o.MaxX), min(r.MaxZ, o.MaxZ)}
}

// Padded returns r grown by margin on every side.
func (r Rect) Padded(margin float64) Rect {
	return Rect{r.MinX - margin, r.MinZ - margin, r.MaxX + margin, r.MaxZ + margin}
}

// Between returns the box over r that spans two heights.
func (r Rect) Between(low, high float64) Box {
	return Box{Min: mgl64.Vec3{r.MinX, low, r.MinZ}, Max: mgl64.Vec3{r.MaxX, high, r.MaxZ}}
}

// Box is an axis-aligned box.
type Box struct {
	Min, Max mgl64.Vec3
}

// EmptyBox returns the box that holds nothing, to be grown by [Box.Including].
func EmptyBox() Box {
	inf := math.Inf(1)
	return Box{Min: mgl64.Vec3{inf, inf, inf}, Max: mgl64.Vec3{-inf, -inf, -inf}}
}

// Including returns the least box that holds b and the point.
func (b Box) Including(p mgl64.Vec3) Box {
	for axis := range p {
		b.Min[axis], b.Max[axis] = min(b.Min[axis], p[axis]), max(b.Max[axis], p[axis])
	}
	return b
}

// Centre returns the middle of the box.
func (b Box) Centre() mgl64.Vec3 { return b.Min.Add(b.Max).Mul(0.5) }

// Radius returns half of the box's diagonal.
func (b Box) Radius() float64 { return b.Max.Sub(b.Min).Len() / 2 }

// Touches reports whether two boxes have any point in common.
func (b *Box) Touches(o *Box) bool {
	return b.Min[0] <= o.Max[0] && o.Min[0] <= b.Max[0] && b.Min[2] <= o.Max[2] && o.Min[2] <= b.Max[2] &&
		b.Min[1] <= o.Max[1] && o.Min[1] <= b.Max[1]
}

// Distance returns how far the point is from the box: 0 inside it.
func (b *Box) Distance(p mgl64.Vec3) float64 {
	var squared float64
	for axis := range p {
		if gap := b.Min[axis] - p[axis]; gap > 0 {
			squared += gap * gap
		} else if gap := p[axis] - b.Max[axis]; gap > 0 {
			squared += gap * gap
		}
	}
	return math.Sqrt(squared)
}

func (b Box) valid() bool {
	size := b.Max.Sub(b.Min)
	return finite(size[:]...) && min(size[0], size[1], size[2]) >= 0
}

// Transform places a model or a camera: it is scaled, then rolled (z), pitched (x), yawed (y) and
// moved. Angles are in degrees. Yaw is anticlockwise seen from above; with no rotation a camera
// looks north, and a positive pitch raises its view.
type Transform struct {
	Position         mgl64.Vec3
	Yaw, Pitch, Roll float64
	// Scale is uniform. Zero means 1.
	Scale float64
}

// Factor returns the scale that applies.
func (t *Transform) Factor() float64 {
	if t.Scale == 0 {
		return 1
	}
	return t.Scale
}

// Rotation returns the transform's rotation alone.
func (t *Transform) Rotation() mgl64.Mat3 {
	m := mgl64.Rotate3DY(mgl64.DegToRad(t.Yaw))
	if t.Pitch != 0 {
		m = m.Mul3(mgl64.Rotate3DX(mgl64.DegToRad(t.Pitch)))
	}
	if t.Roll != 0 {
		m = m.Mul3(mgl64.Rotate3DZ(mgl64.DegToRad(t.Roll)))
	}
	return m
}

// Forward returns the direction in which a camera with this transform looks.
func (t *Transform) Forward() mgl64.Vec3 { return t.Rotation().Col(2).Mul(-1) }

// LookAt sets the yaw and pitch that face the target.
func (t *Transform) LookAt(target mgl64.Vec3) {
	d := target.Sub(t.Position)
	level := math.Hypot(d[0], d[2])
	t.Pitch = mgl64.RadToDeg(math.Atan2(d[1], level))
	if level > 0 {
		t.Yaw = mgl64.RadToDeg(math.Atan2(-d[0], -d[2]))
	}
}

// Bound returns the world box that holds a model's box after the transform.
func (t *Transform) Bound(local Box) Box {
	m := t.Rotation().Mul(t.Factor())
	centre := t.Position.Add(m.Mul3x1(local.Centre()))
	half := m.Abs().Mul3x1(local.Max.Sub(local.Min).Mul(0.5))
	return Box{Min: centre.Sub(half), Max: centre.Add(half)}
}

// Valid reports whether every number is finite and the scale is not negative.
func (t *Transform) Valid() bool {
	return finite(t.Position[0], t.Position[1], t.Position[2], t.Yaw, t.Pitch, t.Roll, t.Scale) && t.Scale >= 0
}
