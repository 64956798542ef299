package pack

import (
	"context"
	"io/fs"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/assets/internal/packread"
)

// HeaderName is the file that makes a folder a pack.
const HeaderName = packformat.HeaderName

// Open reads the header of the pack at the root of fsys; the rest is read as it is asked for. The
// name, such as the folder's path, prefixes file names in messages.
//
// The world's sources answer plain [assets.ErrAbsent] for what the pack never had. A model whose
// file is gone gives an error that wraps it and names the file, and is found if the file comes back.
// Any other file that is gone, damaged or of another version is broken. An [assets.TryAgainError]
// from fsys is passed on. If a file is gone because a bake has replaced the pack, the error is an
// [assets.ReplacedError], on which the engine switches to the new pack.
//
// To open a pack by URL, pass a web.Folder. The header is then revalidated, and retried for a few
// seconds. Every failure to fetch a file is an [assets.TryAgainError], and each load's request ends
// with its context.
func Open(fsys fs.FS, name string) (*assets.World, error) {
	return OpenContext(context.Background(), fsys, name)
}

// OpenContext is [Open] with a context that ends the wait for the header.
func OpenContext(ctx context.Context, fsys fs.FS, name string) (*assets.World, error) {
	reader, err := packread.New(fsys, name)
	if err != nil {
		return nil, err
	}
	return reader.Open(ctx)
}
