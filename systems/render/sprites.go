package render

import (
	"cmp"
	"image"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/mlange-42/arche/generic"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems"
	"github.com/overland-engine/overland/systems/render/internal/spritesheet"
)

// Sprite is a component that draws a picture which faces the camera, standing on its entity's
// [components.Transform]. It hides, and is hidden by, terrain, placements and figures. Pixels less
// than half opaque are cut out, and the rest are opaque. The transform's angles are ignored.
type Sprite struct {
	Sheet ecs.Handle[*Sheet]
	// Frame counts along the sheet's rows from the top left. It wraps, so it may simply count up.
	Frame int
	// Height is the frame's, in metres, before the transform's scale. Zero means 1.
	Height float64
	// Mirrored swaps left and right.
	Mirrored bool
	// Upright keeps the sprite vertical, as a tree is. Otherwise it leans back as the camera looks down.
	Upright bool
	// Hidden and Faded are as in a [Figure].
	Hidden bool
	Faded  float32
}

// SheetOptions say how to cut a picture into frames. The zero value makes all of it one frame.
type SheetOptions struct {
	// FrameWidth and FrameHeight are in pixels. Zero means the whole width or height.
	FrameWidth, FrameHeight int
	// PixelArt keeps the edges of pixels sharp from close by, for up to 64 times the memory.
	PixelArt bool
}

// Sheet is the frames that sprites show. Like a [Mesh], it is not part of the memory budget.
type Sheet struct {
	layout spritesheet.Layout
	// picture is nil once mesh has been made from it.
	picture image.Image
	// mesh is one quad, whose corners are moved for each sprite in turn.
	mesh ecs.Handle[*Mesh]
}

type spritePass struct {
	sheets ecs.Table[*Sheet]
	filter *generic.Filter2[Sprite, components.Transform]
}

// AddSheet makes a picture ready for sprites to draw. It may be an *ebiten.Image, whose pixels cannot
// be had before the game runs, so it is read when a sprite first shows it: leave it alone until then.
func (r *Renderer) AddSheet(picture image.Image, options SheetOptions) (ecs.Handle[*Sheet], error) {
	size := picture.Bounds().Size()
	frame := image.Pt(cmp.Or(options.FrameWidth, size.X), cmp.Or(options.FrameHeight, size.Y))
	layout, err := spritesheet.Plan(size, frame, options.PixelArt)
	if err != nil {
		return ecs.Handle[*Sheet]{}, err
	}
	if r.sprites.filter == nil {
		r.sprites.filter = generic.NewFilter2[Sprite, components.Transform]()
	}
	return r.sprites.sheets.Add(&Sheet{layout: layout, picture: picture}), nil
}

// RemoveSheet frees a sheet. Sprites that refer to it draw nothing.
func (r *Renderer) RemoveSheet(handle ecs.Handle[*Sheet]) {
	if sheet, ok := r.sprites.sheets.Get(handle); ok {
		r.RemoveMesh(sheet.mesh)
		r.sprites.sheets.Remove(handle)
	}
}

func (r *Renderer) quadOf(sheet *Sheet) (*Mesh, bool) {
	if sheet.picture != nil {
		corner := assets.Vertex{Normal: [3]float32{0, 1, 0}, Color: [4]uint8{255, 255, 255, 255}}
		quad := assets.Part{
			Material: assets.Material{Texture: 1, WrapU: assets.Clamp, WrapV: assets.Clamp, AlphaCutoff: 0.5, TwoSided: true},
			Vertices: []assets.Vertex{corner, corner, corner, corner}, Indices: quadIndices[:],
		}
		texture := sheet.layout.Texture(sheet.picture)
		texture.MakeMips() // Averaged alpha keeps a sprite's straight edges free of dither.
		// The layout was checked, so this fails only on a GPU that could not hold the atlas either.
		sheet.mesh, _ = r.AddMesh(&assets.Model{
			Levels: []assets.Level{{Parts: []assets.Part{quad}}}, Textures: []assets.Texture{texture},
		})
		sheet.picture = nil
	}
	return r.meshes.Get(sheet.mesh)
}

func (r *Renderer) projectSprites(camera *systems.Camera) {
	if r.sprites.filter == nil {
		return
	}
	for query := r.sprites.filter.Query(r.models.world); query.Next(); {
		sprite, at := query.Get()
		sheet, ok := r.sprites.sheets.Get(sprite.Sheet)
		height := cmp.Or(sprite.Height, 1) * at.Factor()
		if !ok || sprite.Hidden || !at.Valid() || !(height > 0 && height < camera.Far) {
			continue
		}
		width := height * sheet.layout.Aspect()
		reach := mgl64.Vec3{1, 1, 1}.Mul(height + width/2)
		bounds := assets.Box{Min: at.Position.Sub(reach), Max: at.Position.Add(reach)}
		if !camera.Sees(&bounds) || bounds.Distance(camera.Eye) > camera.Far {
			continue
		}
		if quad, ok := r.quadOf(sheet); ok {
			feet, across, up := stand(camera, sprite.Upright, at.Position, width, height)
			if sprite.Mirrored {
				across = across.Mul(-1)
			}
			corners := quad.levels[0].Parts[0].Vertices
			for i, corner := range quadCorners {
				corners[i].Position = single(across.Mul(float64(corner.X) - 0.5).Add(up.Mul(float64(1 - corner.Y))))
				corners[i].UV = sheet.layout.UV(sprite.Frame, corner)
			}
			r.projectModel(quad.levels, quad.textures, &components.Transform{Position: feet}, instance{glows: true, presence: 1 - sprite.Faded})
		}
	}
}

// stand returns the middle of a sprite's bottom edge, and the vectors along its width and height.
func stand(camera *systems.Camera, upright bool, at mgl64.Vec3, width, height float64) (feet, across, up mgl64.Vec3) {
	if upright && camera.Lens != components.TopDown {
		return at, camera.Right.Mul(width), mgl64.Vec3{0, height, 0}
	}
	// Leaning back would lay it in the ground, so it slides up the line of sight, which leaves the picture the same.
	lift := height / 2 * max(-camera.Forward[1], 0)
	if camera.Lens == components.TopDown {
		return at.Sub(camera.Forward.Mul(lift)), camera.Right.Mul(width), camera.Up.Mul(height)
	}
	sight := at.Sub(camera.Eye)
	share := 1 - lift/max(sight.Len(), 2*lift, camera.Near)
	return camera.Eye.Add(sight.Mul(share)), camera.Right.Mul(width * share), camera.Up.Mul(height * share)
}

func single(v mgl64.Vec3) [3]float32 { return [3]float32{float32(v[0]), float32(v[1]), float32(v[2])} }
