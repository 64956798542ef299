package wmo

import (
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow/internal/chunked"
)

const (
	// MaxGroups is the most groups in a WMO, whose files are numbered with three digits.
	MaxGroups = 1000
	// MaxMaterials is the most materials, which a batch numbers with one byte.
	MaxMaterials = 256

	version = 17
)

// The flags of a root.
const (
	rootUnifiedLighting = 0x2
	rootColoursAsStored = 0x8
)

// Root is what a WMO's groups share.
type Root struct {
	Materials []Material
	Groups    int
	// Bounds holds every group, as the file records them.
	Bounds assets.Box

	flags   uint16
	ambient [3]uint8
}

// Material is the look of a batch.
type Material struct {
	// Texture is a path, or empty.
	Texture      string
	flags, blend uint32
}

type storedBox struct{ Min, Max [3]float32 }

type rootHeader struct {
	_, Groups uint32
	_         [5]uint32
	Ambient   [4]uint8
	_         uint32
	Bounds    storedBox
	Flags     uint16
}

type materialRecord struct {
	Flags, _, Blend, Texture uint32
	_                        [12]uint32
}

type groupRecord struct {
	_      uint32
	Bounds storedBox
	_      int32
}

// GroupPath returns the name of one of a root's group files.
func GroupPath(root string, group int) string {
	extension := path.Ext(root)
	return fmt.Sprintf("%s_%03d%s", strings.TrimSuffix(root, extension), group, extension)
}

func walk(file *io.SectionReader) (chunked.Index, error) {
	if err := chunked.CheckVersion(file, "a WMO", version); err != nil {
		return nil, err
	}
	return chunked.Walk(file, 0)
}

// ReadRoot reads a root file.
func ReadRoot(file *io.SectionReader) (*Root, error) {
	chunks, err := walk(file)
	switch {
	case err != nil:
		return nil, err
	case chunks["MOGP"] != nil:
		return nil, errors.New("the file is one group of a WMO; give the root file, whose name lacks the number")
	case chunks["GFID"] != nil:
		return nil, chunked.Later("the file names groups by number, in GFID")
	case chunks["MOHD"] == nil:
		return nil, chunked.Damaged("the file lacks MOHD")
	}
	var h rootHeader
	if err := chunked.Decode(chunks["MOHD"], 0, &h); err != nil {
		return nil, err
	}
	groups, err := chunked.Records[groupRecord](chunks["MOGI"])
	if err != nil {
		return nil, err
	}
	count := max(int64(h.Groups), int64(len(groups)))
	if count == 0 || count > MaxGroups {
		return nil, chunked.Damaged("the file has %d groups, where 1 to %d are possible", count, MaxGroups)
	}
	r := &Root{Groups: int(count), Bounds: assets.EmptyBox(), flags: h.Flags, ambient: [3]uint8(h.Ambient[:])}
	for _, group := range append(groups, groupRecord{Bounds: h.Bounds}) {
		for _, stored := range [2][3]float32{group.Bounds.Min, group.Bounds.Max} {
			p := upright(stored[:])
			if !chunked.Plausible(p[:]...) {
				return nil, chunked.Damaged("the file's bounds are out of range")
			}
			r.Bounds = r.Bounds.Including(mgl64.Vec3{float64(p[0]), float64(p[1]), float64(p[2])})
		}
	}
	r.Materials, err = readMaterials(chunks)
	return r, err
}

func readMaterials(chunks chunked.Index) ([]Material, error) {
	records, err := chunked.Records[materialRecord](chunks["MOMT"])
	switch {
	case err != nil:
		return nil, err
	case len(records) > MaxMaterials:
		return nil, chunked.Damaged("the file has %d materials, and the limit is %d", len(records), MaxMaterials)
	case chunks["MOTX"] == nil && len(records) > 0 && records[0].Texture != 0:
		return nil, chunked.Later("the file names textures by number")
	}
	names, err := chunked.Records[byte](chunks["MOTX"])
	if err != nil {
		return nil, err
	}
	materials := make([]Material, len(records))
	for i, record := range records {
		texture, err := chunked.Path(names, record.Texture)
		if err != nil {
			return nil, err
		}
		materials[i] = Material{texture, record.Flags, record.Blend}
	}
	return materials, nil
}

func upright(stored []float32) [3]float32 { return [3]float32{stored[1], stored[2], stored[0]} }
