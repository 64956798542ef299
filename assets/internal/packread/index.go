package packread

import (
	"context"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packformat"
)

// anyHeight stands for the height of an index's top page, which nothing above it gives.
const anyHeight = -1

// layer is one index and the files that it leads to.
type layer struct {
	reader  *Reader
	version *version
	kind    packformat.Kind
}

// getTopPage returns the hash of the layer's top index page in header, which is zero if it has no such layer.
func (l layer) getTopPage(header *packformat.Header) packformat.Hash {
	switch l.kind {
	case packformat.KindTerrain:
		return header.Terrain
	case packformat.KindImagery:
		return header.Imagery
	case packformat.KindCells:
		return header.Cells
	default:
		return header.Models
	}
}

// readEntry calls read with the file that holds key. It returns plain [assets.ErrAbsent] if there is none.
func readEntry[T any](ctx context.Context, l layer, key packformat.Key, read func(packformat.File) (T, error)) (value T, err error) {
	header := l.version.header.Load()
	file, err := l.find(ctx, l.getTopPage(header), key)
	if err == nil {
		value, err = read(file)
	}
	return value, l.checkReplacement(ctx, header, err)
}

// find returns the file that holds key, or plain [assets.ErrAbsent].
func (l layer) find(ctx context.Context, top packformat.Hash, key packformat.Key) (packformat.File, error) {
	if top == (packformat.Hash{}) {
		return packformat.File{}, assets.ErrAbsent
	}
	for hash, height := top, anyHeight; ; {
		page, err := l.reader.page(ctx, hash, height)
		if err != nil {
			return packformat.File{}, err
		}
		next, ok := page.Follow(key)
		switch {
		case !ok:
			return packformat.File{}, assets.ErrAbsent
		case page.Height == 0:
			return packformat.File{Kind: l.kind, Hash: next}, nil
		}
		hash, height = next, page.Height-1
	}
}

// walk visits every page of the index, in order of key.
func (l layer) walk(ctx context.Context, visit func(packformat.File, *packformat.Page) error) error {
	seen := map[packformat.Hash]bool{}
	var descend func(hash packformat.Hash, height int) error
	descend = func(hash packformat.Hash, height int) error {
		file := packformat.File{Kind: packformat.KindIndex, Hash: hash}
		if seen[hash] {
			return l.reader.fault(file, packformat.ErrMalformed)
		}
		seen[hash] = true
		page, err := l.reader.page(ctx, hash, height)
		if err != nil {
			return err
		}
		if err := visit(file, page); err != nil || page.Height == 0 {
			return err
		}
		for _, entry := range page.Entries {
			if err := descend(entry.Hash, page.Height-1); err != nil {
				return err
			}
		}
		return nil
	}
	header := l.version.header.Load()
	top := l.getTopPage(header)
	if top == (packformat.Hash{}) {
		return nil
	}
	return l.checkReplacement(ctx, header, descend(top, anyHeight))
}

// page returns an index page, which must have the given height: so no index can lead in a circle.
func (r *Reader) page(ctx context.Context, hash packformat.Hash, height int) (*packformat.Page, error) {
	file := packformat.File{Kind: packformat.KindIndex, Hash: hash}
	page, err := r.pages.GetOrLoad(ctx, file, r.loadPage)
	if err != nil {
		return nil, r.fault(file, err)
	}
	if height != anyHeight && page.Height != height {
		return nil, r.fault(file, packformat.ErrMalformed)
	}
	return page, nil
}

func (r *Reader) loadPage(ctx context.Context, file packformat.File) (*packformat.Page, error) {
	body, err := r.body(ctx, file)
	if err != nil {
		return nil, err
	}
	return packformat.DecodePage(body)
}

// Files returns the path of every file that the header leads to.
func (r *Reader) Files(ctx context.Context, header *packformat.Header) (map[string]bool, error) {
	paths := map[string]bool{}
	v := newVersion(header)
	for _, kind := range [...]packformat.Kind{packformat.KindTerrain, packformat.KindImagery, packformat.KindCells, packformat.KindModel} {
		l := layer{r, v, kind}
		err := l.walk(ctx, func(file packformat.File, page *packformat.Page) error {
			paths[file.Path()] = true
			if page.Height > 0 {
				return nil
			}
			return l.addFiles(ctx, paths, page.Entries)
		})
		if err != nil {
			return nil, err
		}
	}
	return paths, nil
}

func (l layer) addFiles(ctx context.Context, paths map[string]bool, entries []packformat.Entry) error {
	for _, entry := range entries {
		file := packformat.File{Kind: l.kind, Hash: entry.Hash}
		paths[file.Path()] = true
		if l.kind != packformat.KindModel {
			continue
		}
		textures, _, err := l.reader.modelParts(ctx, file)
		if err != nil {
			return err
		}
		for _, hash := range textures {
			paths[packformat.File{Kind: packformat.KindTexture, Hash: hash}.Path()] = true
		}
	}
	return nil
}
