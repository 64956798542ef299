package packread

import (
	"context"
	"runtime"
	"weak"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packformat"
)

// Models is the model source of a pack. It is not an [assets.Keeper]: it caches only index pages, within
// the limit of the pack's other sources, and would take an equal part of the budget for them.
type Models struct{ index layer }

// Model reads a model and its textures.
func (m Models) Model(ctx context.Context, path string) (*assets.Model, error) {
	return m.readModel(ctx, path, m.index.reader.texture)
}

// Geometry implements [assets.GeometrySource]. It reads no texture file.
func (m Models) Geometry(ctx context.Context, path string) (*assets.Model, error) {
	return m.readModel(ctx, path, func(context.Context, packformat.File) (assets.Texture, error) {
		return assets.Texture{Width: 1, Height: 1, Mips: [][]uint8{{255, 255, 255, 255}}}, nil
	})
}

func (m Models) readModel(ctx context.Context, path string, readTexture func(context.Context, packformat.File) (assets.Texture, error)) (*assets.Model, error) {
	return readEntry(ctx, m.index, packformat.ModelKey(path), func(file packformat.File) (*assets.Model, error) {
		return m.index.reader.readModelFile(ctx, file, readTexture)
	})
}

func (r *Reader) readModelFile(ctx context.Context, file packformat.File, readTexture func(context.Context, packformat.File) (assets.Texture, error)) (*assets.Model, error) {
	hashes, levels, err := r.modelParts(ctx, file)
	if err != nil {
		return nil, err
	}
	var textures []assets.Texture
	for _, hash := range hashes {
		texture, err := readTexture(ctx, packformat.File{Kind: packformat.KindTexture, Hash: hash})
		if err != nil {
			return nil, err
		}
		textures = append(textures, texture)
	}
	return assets.Compute(ctx, func() (*assets.Model, error) {
		model, err := r.decoder.Model(levels, textures)
		return model, r.fault(file, err)
	})
}

func (r *Reader) modelParts(ctx context.Context, file packformat.File) (textures []packformat.Hash, levels []byte, err error) {
	body, err := r.body(ctx, file)
	if err == nil {
		textures, levels, err = packformat.SplitModel(body)
	}
	return textures, levels, r.fault(file, err)
}

// sharedTexture lives for as long as any copy of its Texture does, since Mips points into it.
type sharedTexture struct {
	assets.Texture
	mips [12][]uint8
}

// texture decodes a texture once for all the models that are loading with it: a kit of buildings
// often shares one sheet, which is far larger than their meshes.
func (r *Reader) texture(ctx context.Context, file packformat.File) (assets.Texture, error) {
	shared, err := r.textureLoads.GetOrLoad(ctx, file, r.loadTexture)
	if err != nil {
		return assets.Texture{}, err
	}
	return shared.Texture, nil
}

// loadTexture returns the decoded texture of file that a model still references, or else decodes it.
func (r *Reader) loadTexture(ctx context.Context, file packformat.File) (*sharedTexture, error) {
	stored, _ := r.liveTextures.Load(file)
	reference, _ := stored.(weak.Pointer[sharedTexture])
	if shared := reference.Value(); shared != nil {
		return shared, nil
	}
	body, err := r.body(ctx, file)
	if err != nil {
		return nil, r.fault(file, err)
	}
	return assets.Compute(ctx, func() (*sharedTexture, error) {
		texture, err := r.decoder.Texture(body)
		if err != nil {
			return nil, r.fault(file, err)
		}
		shared := &sharedTexture{Texture: texture}
		shared.Mips = append(shared.mips[:0], texture.Mips...)
		reference := weak.Make(shared)
		r.liveTextures.Store(file, reference)
		runtime.AddCleanup(shared, func(file packformat.File) { r.liveTextures.CompareAndDelete(file, reference) }, file)
		return shared, nil
	})
}
