package open

import (
	"context"
	"encoding/hex"
	"io"
	"os"

	"github.com/zeebo/xxh3"

	"github.com/overland-engine/overland/assets/internal/fileversion"
	"github.com/overland-engine/overland/assets/internal/parallel"
)

// fileDigest identifies an input file by its content.
type fileDigest struct {
	// Path is absolute.
	Path string
	// Hash is empty if there is no readable regular file at Path.
	Hash string
}

// hashRecord caches the hash of one version of a file.
type hashRecord struct {
	Version fileversion.Version
	Hash    string
}

// hashInputs registers paths as inputs of the world and returns their digests, for [fingerprint]. A path
// may name a file that does not exist, such as an optional sidecar file. A file is read only if its
// version differs from that in the previous recipe, or if [Options.Revalidate] is set.
//
// Call it before reading the files, so that the next bake detects a write that happens during this one.
func (b *baker) hashInputs(paths ...string) []fileDigest {
	records := make([]hashRecord, len(paths))
	// The callback returns no error: a file that cannot be read has an empty hash, and its reader reports the cause.
	_ = parallel.Each(context.Background(), len(paths), func(_ context.Context, index int) error {
		records[index] = b.getHashRecord(paths[index])
		return nil
	})
	digests := make([]fileDigest, len(paths))
	for index, record := range records {
		b.seen.add(record.Version)
		b.next.Hashes[record.Version.Path] = record
		digests[index] = fileDigest{Path: record.Version.Path, Hash: record.Hash}
	}
	return digests
}

func (b *baker) getHashRecord(path string) hashRecord {
	version := fileversion.Get(path)
	if record, exists := b.next.Hashes[version.Path]; exists {
		return record
	}
	if record := b.last.Hashes[version.Path]; !b.options.Revalidate && record.Version == version && record.Hash != "" {
		return record
	}
	return hashRecord{Version: version, Hash: hashFile(path)}
}

// hasModifiedInput reports whether a file was written after this bake hashed it.
func (b *baker) hasModifiedInput() bool {
	for path, record := range b.next.Hashes {
		if record.Hash != "" && fileversion.Get(path) != record.Version {
			return true
		}
	}
	return false
}

func hashFile(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hasher := xxh3.New()
	if _, err := io.Copy(hasher, file); err != nil {
		return ""
	}
	sum := hasher.Sum128().Bytes()
	return hex.EncodeToString(sum[:])
}
