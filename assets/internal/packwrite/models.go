package packwrite

import (
	"fmt"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packformat"
)

// ModelError says that a model is unfit to store, where other errors say that the folder is at fault.
type ModelError struct{ Err error }

func (e *ModelError) Error() string { return e.Err.Error() }
func (e *ModelError) Unwrap() error { return e.Err }

// Model writes a model's file, and one for each texture that no other model has brought.
func (w *Writer) Model(model *assets.Model) (packformat.Hash, error) {
	if err := model.Validate(); err != nil {
		return packformat.Hash{}, &ModelError{err}
	}
	textures := make([]packformat.Hash, len(model.Textures))
	for i := range model.Textures {
		var err error
		if textures[i], err = w.put(packformat.Seal(packformat.KindTexture, w.encoder.Texture(model.MakeMipmappedTexture(i)))); err != nil {
			return packformat.Hash{}, err
		}
	}
	body, err := w.encoder.Model(model.Levels, textures)
	if err != nil {
		return packformat.Hash{}, &ModelError{err}
	}
	return w.put(packformat.Seal(packformat.KindModel, body))
}

// Models writes the index of models, by their normalised paths, and returns its top. It leaves out
// those with the zero hash, which have no file.
func (w *Writer) Models(files map[string]packformat.Hash) (packformat.Hash, error) {
	var entries []packformat.Entry
	paths := map[packformat.Key]string{}
	for path, hash := range files {
		key := packformat.ModelKey(path)
		if other, taken := paths[key]; taken {
			return packformat.Hash{}, fmt.Errorf("a pack cannot tell the models %q and %q apart; rename one", path, other)
		}
		paths[key] = path
		if hash != (packformat.Hash{}) {
			entries = append(entries, packformat.Entry{Key: key, Hash: hash})
		}
	}
	return w.index(entries)
}
