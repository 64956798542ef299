package models

import "math"

const (
	// BridgeReach is the distance along z from the middle of a bridge to each end.
	BridgeReach = 33
	bridgeHalf  = 2.8
	riverBed    = -9
)

func bridges() []design {
	return []design{{"stone-bridge", Bridge, stoneBridge}, {"trestle-bridge", Bridge, trestleBridge}}
}

// camber returns the height of the roadway, which meets the ground at both ends.
func camber(z float32) float32 { return 2.6 * (1 - z*z/(BridgeReach*BridgeReach)) }

// span adds a length of roadway between parapets, over sides that reach down to two heights.
func (b *builder) span(side, road finish, z0, z1, under0, under1 float32) {
	const parapet, inner = 0.9, bridgeHalf - 0.35
	y0, y1 := camber(z0), camber(z1)
	b.face(road, vec{-bridgeHalf, y0, z0}, vec{-bridgeHalf, y1, z1}, vec{bridgeHalf, y1, z1}, vec{bridgeHalf, y0, z0})
	if b.detail == full {
		b.face(side.dimmed(), vec{bridgeHalf, under0, z0}, vec{bridgeHalf, under1, z1}, vec{-bridgeHalf, under1, z1}, vec{-bridgeHalf, under0, z0})
	}
	top0, top1 := y0+parapet, y1+parapet
	for _, yaw := range []float32{0, 180} {
		b.at(vec{}, yaw, func() {
			b.face(side, vec{bridgeHalf, under1, z1}, vec{bridgeHalf, under0, z0}, vec{bridgeHalf, top0, z0}, vec{bridgeHalf, top1, z1})
			if b.detail == full {
				b.face(side, vec{inner, camber(z0), z0}, vec{inner, camber(z1), z1}, vec{bridgeHalf, top1, z1}, vec{bridgeHalf, top0, z0})
			}
		})
		z0, z1, under0, under1, top0, top1 = -z1, -z0, under1, under0, top1, top0
	}
}

func stoneBridge(b *builder) {
	const arches, width, pier, spring = 3, 15, 1.2, -4.5
	const reach = arches * width / 2.0
	b.span(granite, flagstones, -BridgeReach, -reach, footing, riverBed)
	b.span(granite, flagstones, reach, BridgeReach, riverBed, footing)
	steps := byDetail(b, 6, 3, 2)
	for arch := range arches {
		middle := width * float32(arch-arches/2)
		at := func(step int) (z, under float32) {
			sin, cos := math.Sincos(math.Pi * float64(step) / float64(steps))
			return middle - width/2.0*float32(cos), spring + (camber(middle)-0.9-spring)*float32(sin)
		}
		for step := range steps {
			z0, under0 := at(step)
			z1, under1 := at(step + 1)
			b.span(granite, flagstones, z0, z1, under0, under1)
		}
	}
	for i := range byDetail(b, arches+1, arches+1, 0) {
		b.block(granite, vec{0, riverBed, width*float32(i) - reach}, vec{2*bridgeHalf + 1.2, 7, 2 * pier})
	}
}

func trestleBridge(b *builder) {
	spans := byDetail(b, 8, 4, 2)
	for i := range spans {
		z0, z1 := BridgeReach*(2*float32(i)/float32(spans)-1), BridgeReach*(2*float32(i+1)/float32(spans)-1)
		b.span(oak, oak, z0, z1, camber(z0)-0.5, camber(z1)-0.5)
	}
	for i := range byDetail(b, 10, 10, 0) {
		z := BridgeReach * float32(i/2-2) / 4
		b.at(vec{float32(i%2)*4.6 - 2.3, 0, z}, 0, func() {
			b.lathe(tarred, byDetail(b, 5, 3), ring{0.35, riverBed, 0.7}, ring{0.3, camber(z) - 0.3, 1})
		})
	}
}
