package packformat

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/overland-engine/overland/assets/internal/sorted"
)

const (
	// MaxPageEntries is the most entries in an index page.
	MaxPageEntries = 4096
	// MaxPageHeight is the most pages that lie below the top page on the way to a file.
	MaxPageHeight = 7
)

// Entry leads from a key to a file.
type Entry struct {
	Key  Key
	Hash Hash
}

// Page is one node of an index, which is a B-tree.
type Page struct {
	// Height is 0 if the entries lead to bundles or models. Otherwise each leads to a page that is
	// one lower, and has that page's first key.
	Height int
	// Entries are in ascending order of key.
	Entries []Entry
}

// Follow returns the file to read next on the way to key, or false if the index lacks the key.
func (p *Page) Follow(key Key) (Hash, bool) {
	i, exact := slices.BinarySearchFunc(p.Entries, key, func(e Entry, key Key) int { return cmp.Compare(e.Key, key) })
	switch {
	case exact:
		return p.Entries[i].Hash, true
	case p.Height > 0 && i > 0:
		return p.Entries[i-1].Hash, true
	}
	return Hash{}, false
}

// Encode returns the page's body. Entries that lead to one file share one copy of its hash.
func (p *Page) Encode() []byte {
	body := appendCount(appendCount(nil, p.Height), len(p.Entries))
	var last Key
	for run := range sorted.Runs(p.Entries, func(a, b Entry) bool { return a.Hash == b.Hash }) {
		body = appendCount(append(body, run[0].Hash[:]...), len(run))
		for _, entry := range run {
			body, last = binary.AppendUvarint(body, uint64(entry.Key-last)), entry.Key
		}
	}
	return body
}

// DecodePage reads the body of an index page.
func DecodePage(body []byte) (*Page, error) {
	c := cursor{rest: body}
	page := &Page{Height: c.upTo(MaxPageHeight)}
	count := c.upTo(MaxPageEntries)
	page.Entries = make([]Entry, 0, count)
	var last Key
	for len(page.Entries) < count && !c.failed {
		hash := c.hash()
		for range c.upTo(count - len(page.Entries)) {
			key := last + Key(c.uvarint())
			if key <= last && len(page.Entries) > 0 {
				return nil, ErrMalformed
			}
			page.Entries, last = append(page.Entries, Entry{key, hash}), key
		}
	}
	return page, c.finish()
}
