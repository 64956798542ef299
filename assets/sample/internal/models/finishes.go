package models

// finish is a texture and the colour that tints it.
type finish struct {
	surface surface
	tint    [3]uint8
}

var (
	whitewash = finish{timbered, [3]uint8{255, 252, 244}}
	cream     = finish{timbered, [3]uint8{255, 236, 196}}
	ochre     = finish{timbered, [3]uint8{250, 208, 140}}
	rose      = finish{timbered, [3]uint8{250, 204, 188}}
	duckEgg   = finish{timbered, [3]uint8{208, 228, 232}}

	granite    = finish{masonry, [3]uint8{192, 190, 186}}
	sandstone  = finish{masonry, [3]uint8{232, 210, 170}}
	mossy      = finish{masonry, [3]uint8{168, 174, 150}}
	limewash   = finish{masonry, [3]uint8{255, 253, 246}}
	brick      = finish{masonry, [3]uint8{200, 92, 72}}
	flagstones = finish{masonry, [3]uint8{168, 156, 138}}

	terracotta = finish{tiled, [3]uint8{222, 112, 70}}
	redTiles   = finish{tiled, [3]uint8{180, 78, 60}}
	slate      = finish{tiled, [3]uint8{104, 120, 144}}
	shingles   = finish{tiled, [3]uint8{146, 110, 82}}
	copper     = finish{tiled, [3]uint8{100, 168, 148}}

	oak       = finish{planked, [3]uint8{164, 120, 80}}
	tarred    = finish{planked, [3]uint8{100, 74, 54}}
	barnRed   = finish{planked, [3]uint8{170, 70, 54}}
	thatch    = finish{planked, [3]uint8{216, 182, 110}}
	sailcloth = finish{planked, [3]uint8{255, 248, 228}}
	redCloth  = finish{planked, [3]uint8{216, 62, 52}}
	blueCloth = finish{planked, [3]uint8{70, 116, 196}}
	glass     = finish{planked, [3]uint8{48, 62, 84}}
	shadow    = finish{planked, [3]uint8{44, 36, 30}}
	lamplight = finish{planked, [3]uint8{255, 220, 110}}
	water     = finish{foliage, [3]uint8{52, 96, 124}}
)

func (f finish) shaded(shade float32) [4]uint8 {
	part := func(i int) uint8 { return uint8(min(float32(f.tint[i])*shade, 255)) }
	return [4]uint8{part(0), part(1), part(2), 255}
}

// dimmed returns the finish as it looks out of the sun.
func (f finish) dimmed() finish {
	tint := f.shaded(0.72)
	return finish{f.surface, [3]uint8(tint[:3])}
}
