package web

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	entrySuffix = ".http"
	// blockBytes is the least that a file takes on most disks.
	blockBytes = 4 << 10
)

// diskCache keeps answers in files named by a hash, and drops those longest unused. It is only a
// saving, so a disk that is full or read-only is no error. With no folder it keeps nothing.
type diskCache struct {
	dir   string
	limit int64

	mutex sync.Mutex
	// room is what may be written before the folder is measured again.
	room int64
}

func (d *diskCache) path(key string) string {
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(d.dir, hex.EncodeToString(sum[:16])+entrySuffix)
}

// load returns nil unless there is a sound entry of about limit bytes or fewer.
func (d *diskCache) load(key string, limit int64) *answer {
	if d.dir == "" {
		return nil
	}
	path := d.path(key)
	if info, err := os.Stat(path); err != nil || info.Size() > limit+mostHeadBytes {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	_ = os.Chtimes(path, time.Time{}, time.Now())
	return decodeEntry(data)
}

func (d *diskCache) store(key string, a *answer) {
	if d.dir == "" {
		return
	}
	data, err := encodeEntry(a)
	size := onDisk(int64(len(data)))
	if err != nil || size > d.step() {
		d.remove(key)
		return
	}
	d.reserve(size)
	// A temporary file has an entry's suffix, so one that a crash leaves is dropped in its turn.
	temporary := d.path(rand.Text())
	if os.WriteFile(temporary, data, 0o600) != nil || os.Rename(temporary, d.path(key)) != nil {
		_ = os.Remove(temporary)
	}
}

func (d *diskCache) remove(key string) {
	if d.dir != "" {
		_ = os.Remove(d.path(key))
	}
}

func onDisk(size int64) int64 { return (size + blockBytes - 1) / blockBytes * blockBytes }

// step is how much is written between measurements, which also see what other processes have added.
func (d *diskCache) step() int64 { return d.limit / 4 }

func (d *diskCache) reserve(size int64) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.room < size {
		_ = os.MkdirAll(d.dir, 0o700)
		d.shrink(d.limit - d.step())
		d.room = d.step()
	}
	d.room -= size
}

func (d *diskCache) shrink(target int64) {
	entries, _ := os.ReadDir(d.dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && isEntryName(entry.Name()) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if target -= onDisk(file.Size()); target < 0 {
			_ = os.Remove(filepath.Join(d.dir, file.Name()))
		}
	}
}

func isEntryName(name string) bool {
	stem, suffixed := strings.CutSuffix(name, entrySuffix)
	sum, err := hex.DecodeString(stem)
	return suffixed && err == nil && len(sum) == 16
}
