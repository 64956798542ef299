package pmtiles

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/testinput"
	"github.com/overland-engine/overland/internal/testing/tiletest"
)

func TestMain(m *testing.M) {
	testinput.SeedProperties()
	m.Run()
}

func squeeze(how compression, data []byte) []byte {
	switch how {
	case withGzip:
		var out bytes.Buffer
		writer := gzip.NewWriter(&out)
		_, _ = writer.Write(data)
		_ = writer.Close()
		return out.Bytes()
	case withZstd:
		return zstd.EncodeTo(nil, data)
	}
	return data
}

func writeDirectory(entries directory) []byte {
	data, last := binary.AppendUvarint(nil, uint64(len(entries))), uint64(0)
	for _, field := range []func(entry) uint64{
		func(e entry) uint64 { step := e.id - last; last = e.id; return step },
		func(e entry) uint64 { return uint64(e.run) }, func(e entry) uint64 { return uint64(e.length) }, func(e entry) uint64 { return e.offset + 1 },
	} {
		for _, e := range entries {
			data = binary.AppendUvarint(data, field(e))
		}
	}
	return data
}

// write makes an archive with so many levels of leaves, of three entries each. Padding keeps the
// leaves and tiles out of the first request.
func write(files tiletest.Files, how compression, levels, padding int, change func(*header)) []byte {
	var entries directory
	var contents, leaves []byte
	for _, key := range slices.SortedFunc(maps.Keys(files), func(a, b caches.TileKey) int { return int(idOf(a)) - int(idOf(b)) }) {
		data := squeeze(how, files[key])
		entries, contents = append(entries, entry{idOf(key), uint64(len(contents)), 1, uint32(len(data))}), append(contents, data...)
	}
	for range levels {
		var above directory
		for leaf := range slices.Chunk(entries, 3) {
			data := squeeze(how, writeDirectory(leaf))
			above, leaves = append(above, entry{leaf[0].id, uint64(len(leaves)), 0, uint32(len(data))}), append(leaves, data...)
		}
		entries = above
	}
	h := header{Magic: [7]byte([]byte("PMTiles")), Version: 3, Compression: how, TileCompression: how, TileType: 2, MaxZoom: 20}
	var body []byte
	add := func(data []byte) section {
		body = append(body, data...)
		return section{uint64(binary.Size(h) + len(body) - len(data)), uint64(len(data))}
	}
	h.Root, h.Metadata = add(squeeze(how, writeDirectory(entries))), add(squeeze(how, []byte(`{"attribution": "Us"}`)))
	add(make([]byte, padding))
	h.Leaves, h.Tiles = add(leaves), add(contents)
	if change != nil {
		change(&h)
	}
	data, _ := binary.Append(nil, binary.LittleEndian, h)
	return append(data, body...)
}

func named(version string, keys ...caches.TileKey) tiletest.Files {
	files := tiletest.Files{}
	for _, key := range keys {
		files[key] = []byte(version + key.String())
	}
	return files
}

func saved(tb testing.TB, data []byte) string {
	return testinput.Write(tb, filepath.Join(tb.TempDir(), "map.pmtiles"), string(data))
}

func expectFiles(t interface{ Fatalf(string, ...any) }, parent *testing.T, store *Store, files tiletest.Files, absent ...caches.TileKey) {
	var listed []caches.TileKey
	for zoom := range 21 {
		keys, err := store.List(parent.Context(), zoom, len(files)+1)
		if listed = append(listed, keys...); err != nil {
			t.Fatalf("zoom %d: %v", zoom, err)
		}
	}
	if slices.Sort(listed); !slices.Equal(listed, slices.Sorted(maps.Keys(files))) {
		t.Fatalf("it lists %d tiles of %d", len(listed), len(files))
	}
	for i := 0; i < len(listed); i += 1 + len(listed)/200 {
		absent = append(absent, listed[i])
	}
	for _, key := range absent {
		data, err := store.Tile(parent.Context(), key)
		if want, ok := files[key]; !bytes.Equal(data, want) || errors.Is(err, assets.ErrAbsent) == ok {
			t.Fatalf("%v gave %q and %v, want %q", key, data, err, want)
		}
	}
}

func TestIDsAreThoseOfTheSpecification(t *testing.T) {
	for id, at := range map[uint64][3]int{0: {0, 0, 0}, 1: {1, 0, 0}, 2: {1, 0, 1}, 3: {1, 1, 1}, 4: {1, 1, 0}, 5: {2, 0, 0}, 19078479: {12, 3423, 1763}} {
		if key := caches.PackTileKey(at[0], at[1], at[2]); idOf(key) != id || keyOf(at[0], id) != key {
			t.Errorf("%v is %d, and %d is %v", key, idOf(key), id, keyOf(at[0], id))
		}
	}
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	anyKey := rapid.Custom(func(r *rapid.T) caches.TileKey {
		zoom := rapid.IntRange(0, 20).Draw(r, "zoom")
		return caches.PackTileKey(zoom, rapid.IntRange(0, 1<<zoom-1).Draw(r, "x"), rapid.IntRange(0, 1<<zoom-1).Draw(r, "y"))
	})
	rapid.Check(t, func(r *rapid.T) {
		files := named("", rapid.SliceOfN(anyKey, 1, 40).Draw(r, "keys")...)
		how := rapid.SampledFrom([]compression{1, withGzip, withZstd}).Draw(r, "compression")
		store, err := Open(t.Context(), saved(t, write(files, how, rapid.IntRange(0, 3).Draw(r, "levels"), 0, nil)))
		if err != nil || store.Metadata().Attribution != "Us" {
			r.Fatal(err)
		}
		defer store.Close()
		expectFiles(r, t, store, files, rapid.SliceOf(anyKey).Draw(r, "others")...)
	})
}

func client(t *testing.T, cacheDir string) *web.Client {
	c := web.NewClient(web.Options{CacheDir: cacheDir})
	t.Cleanup(c.Close)
	return c
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL + "/secret/map.pmtiles?key=secret"
}

func TestLeavesAndRunsFromTheFormatsOwnWriter(t *testing.T) {
	files, random := tiletest.Files{}, rand.New(rand.NewPCG(1, 1))
	for _, key := range tiletest.Under(caches.RootKey, 0, 8) {
		if _, x, _ := key.Unpack(); x < 40 {
			files[key] = []byte("sea")
		} else if random.IntN(3) == 0 {
			files[key] = fmt.Appendf(nil, "%v%*s", key, random.IntN(99), "")
		}
	}
	path := files.PMTiles(t)
	local, localErr := Open(t.Context(), path)
	remote, err := OpenURL(t.Context(), client(t, ""), serve(t, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, path) }))
	if err := errors.Join(localErr, err); err != nil {
		t.Fatal(err)
	}
	for _, store := range []*Store{local, remote} {
		if expectFiles(t, t, store, files, tiletest.Under(caches.RootKey, 9, 9)[:9]...); store.header.Leaves.Length == 0 || store.Metadata().Attribution != "Made" {
			t.Errorf("got %+v and %+v", store.header, store.Metadata())
		}
		_ = store.Close()
	}
}

var some = tiletest.Under(caches.RootKey, 0, 2)

func expectRefusal(t *testing.T, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), "map.pmtiles: ") || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v, want %q", err, says)
	}
}

func TestBadArchivesAreRefusedByName(t *testing.T) {
	with := func(change func(*header)) []byte { return write(named("", some...), withGzip, 1, 0, change) }
	for says, data := range map[string][]byte{
		"not a PMTiles":       []byte("SQLite format 3"),
		"pmtiles convert":     []byte("PM\x02\x00"),
		"cut short":           with(nil)[:140],
		"version 4":           with(func(h *header) { h.Version = 4 }),
		"vector tiles":        with(func(h *header) { h.TileType = typeMVT }),
		"AVIF":                with(func(h *header) { h.TileType = typeAVIF }),
		"Brotli":              with(func(h *header) { h.Compression = withBrotli }),
		"damaged":             with(func(h *header) { h.Root.Offset++ }),
		"the limit of 4 MiB":  with(func(h *header) { h.Root.Length = 1 << 40 }),
		"the limit of 16 MiB": with(func(h *header) { h.Metadata.Length = 1 << 40 }),
	} {
		_, err := Open(t.Context(), saved(t, data))
		expectRefusal(t, err, says)
	}
}

func TestALeafThatLeadsToItselfIsDamage(t *testing.T) {
	loop := writeDirectory(directory{{length: 5}})
	data := write(nil, 1, 0, 0, func(h *header) {
		h.Root = section{h.Tiles.Offset, uint64(len(loop))}
		h.Leaves = h.Root
	})
	store, err := Open(t.Context(), saved(t, append(data, loop...)))
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	if _, err := store.Tile(t.Context(), caches.RootKey); !errors.Is(err, errDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestAServerThatIgnoresRangesIsRefused(t *testing.T) {
	data := write(named("", some...), 1, 0, headBytes, nil)
	_, err := OpenURL(t.Context(), client(t, ""), serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) }))
	expectRefusal(t, err, "ignores range requests")
	_, err = OpenURL(t.Context(), client(t, ""), serve(t, http.NotFound))
	expectRefusal(t, err, "no such file")
}

func TestAReplacedArchiveNeverGivesWrongTiles(t *testing.T) {
	// The two are the same size, and have their tiles in different places.
	versions := [...][]byte{write(named("old", some...), 1, 0, headBytes, nil), write(named("new", some...), 1, 0, headBytes-1, nil)}
	versions[1] = append(versions[1], 0)
	for _, validator := range []string{"ETag", "Last-Modified", "none"} {
		t.Run(validator, func(t *testing.T) {
			var version, requests atomic.Int64
			address := serve(t, func(w http.ResponseWriter, r *http.Request) {
				requests.Add(1)
				var modified time.Time
				switch w.Header().Set("Cache-Control", "max-age=3600"); validator {
				case "ETag":
					w.Header().Set("ETag", fmt.Sprintf(`"%d"`, version.Load()))
				case "Last-Modified":
					modified = time.Unix(1e9+version.Load(), 0)
				}
				http.ServeContent(w, r, "", modified, bytes.NewReader(versions[version.Load()]))
			})
			cache := t.TempDir()
			reopen := func(want string) *Store {
				store, err := OpenURL(t.Context(), client(t, cache), address)
				if err != nil {
					t.Fatal(err)
				}
				if data, err := store.Tile(t.Context(), caches.RootKey); string(data) != want {
					t.Fatalf("got %q and %v, want %q", data, err, want)
				}
				return store
			}
			reopen("old0/0/0")
			store := reopen("old0/0/0")
			if validator != "none" && requests.Load() != 3 {
				t.Errorf("two openings and a cached tile took %d requests", requests.Load())
			}
			version.Store(1)
			if data, err := store.Tile(t.Context(), some[5]); !errors.Is(err, web.ErrReplaced) {
				t.Errorf("got %q and %v", data, err)
			}
			reopen("new0/0/0")
		})
	}
	path := saved(t, versions[0])
	store, err := Open(t.Context(), path)
	if err = errors.Join(err, os.WriteFile(path, versions[1], 0o666), os.Chtimes(path, time.Time{}, time.Unix(1e9, 0))); err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	if data, err := store.Tile(t.Context(), some[5]); !errors.Is(err, web.ErrReplaced) {
		t.Errorf("a local file gave %q and %v", data, err)
	}
}

func FuzzArchive(f *testing.F) {
	for _, how := range []compression{1, withGzip, withZstd} {
		f.Add(write(named("", some...), how, 2, 0, nil))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		store, err := Open(t.Context(), saved(t, data))
		if err != nil {
			return
		}
		defer store.Close()
		for zoom := range 4 {
			keys, _ := store.List(t.Context(), zoom, 10)
			for _, key := range keys {
				if _, _ = store.Tile(t.Context(), key); key.Zoom() != zoom || len(keys) > 10 {
					t.Fatalf("zoom %d lists %v", zoom, keys)
				}
			}
		}
	})
}

func FuzzDirectory(f *testing.F) {
	f.Add(writeDirectory(directory{{1, 0, 2, 10}, {7, 10, 0, 3}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, _ := readDirectory(data)
		for i := 1; i < len(entries); i++ {
			if entries[i].id <= entries[i-1].id {
				t.Fatalf("it is out of order: %v", entries)
			}
		}
	})
}
