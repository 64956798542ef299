package packwrite

import (
	"cmp"
	"slices"

	"github.com/overland-engine/overland/assets/internal/packformat"
)

// minPageEntries keeps an index shallow.
const minPageEntries = 512

// index writes the pages over entries with distinct keys, which it sorts, and returns the top one.
func (w *Writer) index(entries []packformat.Entry) (packformat.Hash, error) {
	slices.SortFunc(entries, func(a, b packformat.Entry) int { return cmp.Compare(a.Key, b.Key) })
	for height := 0; ; height++ {
		var above []packformat.Entry
		for {
			page := packformat.Page{Height: height, Entries: entries[:pageLength(entries)]}
			entries = entries[len(page.Entries):]
			hash, err := w.put(packformat.Seal(packformat.KindIndex, page.Encode()))
			if err != nil || len(entries) == 0 && len(above) == 0 {
				return hash, err
			}
			above = append(above, packformat.Entry{Key: page.Entries[0].Key, Hash: hash})
			if len(entries) == 0 {
				break
			}
		}
		entries = above
	}
}

// pageLength ends a page at a key that is chosen by its value, one in 1,024, and not by its place.
// So a new entry changes the page that it falls in, and not all that follow.
func pageLength(entries []packformat.Entry) int {
	const goldenRatio = 0x9E3779B97F4A7C15
	most := min(len(entries), packformat.MaxPageEntries)
	for length := minPageEntries; length < most; length++ {
		if uint64(entries[length].Key)*goldenRatio>>(64-10) == 0 {
			return length
		}
	}
	return most
}
