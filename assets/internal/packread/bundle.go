package packread

import (
	"context"
	"io"

	"github.com/overland-engine/overland/assets/internal/packformat"
)

// tile returns the checked bytes of one tile of a bundle. The caller must not change them.
func (r *Reader) tile(ctx context.Context, file packformat.File, key packformat.Key) ([]byte, error) {
	if r.sequential.Load() {
		return r.tileOfWhole(ctx, file, key)
	}
	opened, err := r.fsys.Open(file.Path())
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	ranged, ok := opened.(io.ReaderAt)
	if !ok {
		return r.tileOfWhole(ctx, file, key)
	}
	start, prefix, err := readPrefix(opened, file)
	if err != nil {
		return nil, err
	}
	if start, err = readOn(opened, start, packformat.PrefixBytes+prefix.BodyBytes); err != nil {
		return nil, err
	}
	slot, err := findSlot(file, start, key)
	if err != nil {
		return nil, err
	}
	data := make([]byte, slot.Length)
	if n, err := ranged.ReadAt(data, int64(slot.Offset)); n < len(data) {
		if endedEarly(err) {
			err = packformat.ErrTruncated
		}
		return nil, err
	}
	return data, slot.Verify(data)
}

func (r *Reader) tileOfWhole(ctx context.Context, file packformat.File, key packformat.Key) (data []byte, err error) {
	bundle, err := r.bundles.GetOrLoad(ctx, file, r.loadFile)
	if err != nil {
		return nil, err
	}
	slot, err := findSlot(file, bundle, key)
	if err == nil {
		data = bundle[slot.Offset:][:slot.Length]
		err = slot.Verify(data)
	}
	if err != nil {
		// A damaged copy is not kept, so that a mended file is seen.
		r.bundles.Remove(file)
		return nil, err
	}
	return data, nil
}

// findSlot reads the directory from the start of a bundle.
func findSlot(file packformat.File, start []byte, key packformat.Key) (packformat.Slot, error) {
	prefix, err := file.ReadPrefix(start)
	if err != nil {
		return packformat.Slot{}, err
	}
	directory, err := file.Body(start)
	if err != nil {
		return packformat.Slot{}, err
	}
	return packformat.FindSlot(prefix, directory, key)
}
