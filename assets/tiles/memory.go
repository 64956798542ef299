package tiles

import "github.com/overland-engine/overland/assets"

// keptWithNoEngine is a layer's memory while it is opened or baked.
const keptWithNoEngine = 24 << 20

// KeepAtMost implements [assets.Keeper].
func (l *layer[P]) KeepAtMost(bytes int64) {
	sixteenth := l.keepReadsAtMost(bytes) / 16
	l.rims.SetLimit(5 * sixteenth)
	// Made blocks cost many decodings each, so decoded ones do not push them out.
	var made int64
	if len(l.index.topsBelow) > 0 {
		made = 5 * sixteenth
	}
	l.made.SetLimit(made)
	l.blocks.SetLimit(11*sixteenth - made)
}

// keepReadsAtMost takes the reader's share of a layer's memory, and the store's, and returns the rest.
func (r *reader) keepReadsAtMost(bytes int64) (rest int64) {
	answers, encoded := bytes/16, bytes/4
	rest = bytes - answers - encoded
	if store, ok := r.store.(assets.Keeper); ok {
		// What it keeps is how to find tiles, and they are then cheap to read again.
		store.KeepAtMost(encoded * 3 / 4)
		encoded /= 4
	}
	r.answers.SetLimit(answers)
	r.encoded.SetLimit(encoded)
	return rest
}
