package wow

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math/bits"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow/internal/blp"
	"github.com/overland-engine/overland/assets/wow/internal/client"
	"github.com/overland-engine/overland/assets/wow/internal/wmo"
)

// MaxTextureBytes is the most that one WMO's textures may take when decoded.
const MaxTextureBytes = 512 << 20

// modelReader reads one WMO.
type modelReader struct {
	files *client.Files
	path  string
	// loose says that a texture may also lie at the top of a folder, without its path.
	loose bool

	gaps  gaps
	notes []string
}

func readRoot(file *client.File) (*wmo.Root, error) { return wmo.ReadRoot(file.SectionReader) }

// read returns the model at full detail.
func (r *modelReader) read(ctx context.Context) (*assets.Model, error) {
	root, err := client.Read(ctx, r.files, r.path, readRoot)
	if err != nil {
		return nil, err
	}
	builder, found := wmo.Builder{Root: root}, false
	for i := range root.Groups {
		name := wmo.GroupPath(r.path, i)
		_, err := client.Read(ctx, r.files, name, func(file *client.File) (any, error) {
			group, err := wmo.ReadGroup(file.SectionReader, root)
			if err != nil {
				return nil, err
			}
			return nil, builder.Add(group)
		})
		if err != nil && !errors.Is(err, assets.ErrAbsent) {
			return nil, err
		}
		r.gaps.add(groupGap, name, err)
		found = found || err == nil
	}
	if !found {
		return nil, noGroups(r.path)
	}
	r.notes = builder.Notes
	model := &assets.Model{Levels: []assets.Level{{Parts: builder.Parts}}}
	return model, r.addTextures(ctx, model, builder.Textures)
}

func noGroups(root string) error {
	return fmt.Errorf("%s: all group files are %w; put %s and the rest beside the root file", root, assets.ErrAbsent, baseName(wmo.GroupPath(root, 0)))
}

func (r *modelReader) addTextures(ctx context.Context, model *assets.Model, uses []wmo.TextureUse) error {
	numbers, bytes := make([]int, len(uses)+1), 0
	for i, use := range uses {
		texture, err := client.Read(ctx, r.files, r.textureName(use.Path), func(file *client.File) (assets.Texture, error) {
			return modelTexture(file, use.Masked)
		})
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if r.gaps.add(textureGap, use.Path, err); err != nil {
			continue
		}
		if bytes += len(texture.Mips[0]); bytes > MaxTextureBytes {
			return fmt.Errorf("%s: the model's textures take more than %d MiB; make them smaller", r.path, MaxTextureBytes>>20)
		}
		model.Textures = append(model.Textures, texture)
		numbers[i+1] = len(model.Textures)
	}
	for i := range model.Levels[0].Parts {
		part := &model.Levels[0].Parts[i]
		if part.Material.Texture = numbers[part.Material.Texture]; part.Material.Texture == 0 {
			paintNeutral(part)
		}
	}
	return nil
}

func (r *modelReader) textureName(path string) string {
	if r.loose && !r.files.Has(path) {
		return baseName(path)
	}
	return path
}

func paintNeutral(part *assets.Part) {
	part.Material.AlphaCutoff = 0
	for i := range part.Vertices {
		for c, stored := range part.Vertices[i].Color {
			part.Vertices[i].Color[c] = uint8(int(stored) * int(neutral[c]) / 255)
		}
	}
}

func modelTexture(file *client.File, masked bool) (assets.Texture, error) {
	pixels, err := decodeTexture(file, masked, func(size, _ image.Point) bool { return max(size.X, size.Y) > assets.MaxTextureSide })
	if err != nil {
		return assets.Texture{}, err
	}
	fit := func(side int) int { return min(1<<bits.Len(uint(side-1)), assets.MaxTextureSide) }
	size := image.Pt(fit(pixels.Rect.Dx()), fit(pixels.Rect.Dy()))
	return assets.Texture{Width: size.X, Height: size.Y, Mips: [][]uint8{resize(pixels, size).Pix}}, nil
}

// inspect finds the WMO's bounds and what it lacks, reading only its root and its textures' headers.
func (r *modelReader) inspect() (assets.Box, error) {
	root, err := client.Peek(r.files, r.path, readRoot)
	if err != nil {
		return assets.Box{}, err
	}
	var absent []string
	for i := range root.Groups {
		if name := wmo.GroupPath(r.path, i); !r.files.Has(name) {
			absent = append(absent, name)
		}
	}
	if len(absent) == root.Groups {
		return assets.Box{}, noGroups(r.path)
	}
	for _, name := range absent {
		r.gaps.add(groupGap, name, assets.ErrAbsent)
	}
	for _, material := range root.Materials {
		if material.Texture != "" {
			_, err := client.Peek(r.files, material.Texture, func(file *client.File) (*blp.Texture, error) { return blp.Open(file.SectionReader) })
			r.gaps.add(textureGap, material.Texture, err)
		}
	}
	return root.Bounds, nil
}
