package open

import (
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/web"
)

// Options adjust [World]. The zero value is ready to use.
type Options struct {
	// Terrain holds the keys that a manifest would give, for a bare heightmap or source of tiles. Its
	// Source is ignored.
	Terrain manifest.Terrain
	// CacheDir is where bakes and downloads are kept. Empty means a directory in the user's cache directory.
	CacheDir string
	// Web adjusts requests to servers. Its CacheDir, if empty, is a directory in the one above.
	Web web.Options
	// Notify receives one-line messages, such as the defaults that were chosen or a model that could
	// not be read. A cached bake repeats them. It is never called concurrently, and nil discards them.
	Notify func(message string)
	// Progress follows baking or the opening of a World of Warcraft map, and is not called if there is
	// neither. It is never called concurrently, and may be nil.
	Progress func(done, total int)
	// Revalidate trusts no cached metadata: every input file is hashed even if its size and timestamps are
	// unchanged, and every cached file and HTTP response is verified. The world then equals one opened with an empty cache.
	// Set it before bake.Write.
	Revalidate bool
	// Watch, if set, follows the files that the world is made from. Pass the same one to open it again.
	Watch *Watch
}
