package open

import (
	"crypto/sha256"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"os"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/fileversion"
	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/assets/internal/packwrite"
	"github.com/overland-engine/overland/assets/mapframe"
	"github.com/overland-engine/overland/internal/jsonoptions"
)

// revision goes up whenever the same inputs would bake to something else, such as better reduced
// levels, so that cached bakes are made again.
const revision = 4

// recipe records what each stage of a slot's bake was made from, and what it gave.
type recipe struct {
	Revision                            int
	Terrain, Imagery, ModelIndex, Cells stage
	Table                               tableRecord
	// Models is by normalised path. It lacks those that could not be read, so they are tried again.
	Models map[string]modelRecord
	// Hashes is keyed by absolute path.
	Hashes map[string]hashRecord
}

// stage is one layer of the pack.
type stage struct {
	// Inputs is the [fingerprint] of all that the layer depends on.
	Inputs string
	Top    packformat.Hash
	// Info has the fields that the layer decides.
	Info assets.Info
	// System is that of a terrain that has coordinates.
	System *mapframe.System
	// Covered is where an image lies, if that is not the whole world.
	Covered assets.Rect
	// Ground is set for cells on streamed terrain.
	Ground groundDigest
	Notes  []string
}

func stampOf(path string) fileversion.Version { return fileversion.Get(path) }

// fingerprint sums up values by their JSON.
func fingerprint(values ...any) string {
	sum := sha256.New()
	if err := json.MarshalEncode(jsontext.NewEncoder(sum, jsonoptions.Marshal), values); err != nil {
		panic(fmt.Sprintf("open: an input that was checked cannot be encoded: %v", err))
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// readRecipe returns the zero recipe, from which everything is baked, if the slot's cannot be used.
func (s slot) readRecipe() recipe {
	var r recipe
	data, err := os.ReadFile(s.path(recipeName))
	if err == nil {
		data, err = packformat.File{}.Body(data)
	}
	if err != nil || json.Unmarshal(data, &r, jsonoptions.Unmarshal) != nil || r.Revision != revision {
		return recipe{}
	}
	return r
}

// writeRecipe seals the recipe as a header is, for the checksum and the version of the format.
func (s slot) writeRecipe(r recipe) error {
	r.Revision = revision
	body, err := json.Marshal(r, jsonoptions.Marshal)
	if err != nil {
		return err
	}
	_, data := packformat.Seal(packformat.KindHeader, body)
	_, err = packwrite.Replace(s.path(recipeName), data)
	return err
}

// forgetRecipe has the next opening bake everything, which mends any file that is damaged.
func (s slot) forgetRecipe() {
	_ = os.Remove(s.path(recipeName))
}
