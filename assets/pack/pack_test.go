package pack_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"weak"

	"go.uber.org/goleak"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/packformat"
	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/assets/pack"
	"github.com/overland-engine/overland/caches"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// format1 was written once from packtest.Source, and is never written again.
var format1 = filepath.Join("testdata", "format1")

// watched counts what is done to a file system, and can hide that its files are read at offsets.
type watched struct {
	fs.FS
	sequential   bool
	opened, open atomic.Int32
}

type sequentialFile struct {
	fs.File
	owner *watched
}

type rangedFile struct{ sequentialFile }

func (w *watched) Open(name string) (fs.File, error) {
	file, err := w.FS.Open(name)
	if err != nil {
		return nil, err
	}
	w.opened.Add(1)
	w.open.Add(1)
	if w.sequential {
		return sequentialFile{file, w}, nil
	}
	return rangedFile{sequentialFile{file, w}}, nil
}

func (f sequentialFile) Close() error {
	f.owner.open.Add(-1)
	return f.File.Close()
}

func (f rangedFile) ReadAt(p []byte, offset int64) (int, error) {
	return f.File.(io.ReaderAt).ReadAt(p, offset)
}

func inMemory(tb testing.TB) fstest.MapFS {
	files := fstest.MapFS{}
	for path, data := range packtest.Files(tb, format1) {
		files[path] = &fstest.MapFile{Data: []byte(data)}
	}
	return files
}

func mustOpen(t *testing.T, fsys fs.FS) *assets.World {
	t.Helper()
	world, err := pack.Open(fsys, "tiny")
	if err != nil {
		t.Fatal(err)
	}
	return world
}

// faults opens a pack, reads all of it, and returns each distinct error other than plain absence.
func faults(ctx context.Context, fsys fs.FS) map[string]error {
	found := map[string]error{}
	note := func(_ any, err error) {
		if err != nil && err.Error() != assets.ErrAbsent.Error() {
			found[err.Error()] = err
		}
	}
	world, err := pack.Open(fsys, "tiny")
	if note(world, err); err != nil {
		return found
	}
	quarters := caches.RootKey.Children()
	for i, key := range append(quarters[2:], caches.RootKey) {
		if world.Terrain != nil {
			note(world.Terrain.Heights(ctx, key))
		}
		if world.Imagery != nil {
			note(world.Imagery.Image(ctx, key))
		}
		if world.Placements != nil {
			note(world.Placements.Cell(ctx, caches.PackTileKey(packtest.CellZoom, 7-i, 7-i)))
		}
	}
	if world.Models != nil {
		note(world.Models.Model(ctx, packtest.Hut))
		note(world.Models.Model(ctx, packtest.Tower))
	}
	return found
}

func TestFormat1OpensForEver(t *testing.T) {
	for _, sequential := range []bool{false, true} {
		fsys := &watched{FS: os.DirFS(format1), sequential: sequential}
		packtest.Source{}.Check(t, mustOpen(t, fsys))
		if open := fsys.open.Load(); open != 0 {
			t.Errorf("sequential %v: %d files are left open", sequential, open)
		}
	}
}

func TestWholeFilesAreReadOnceForNeighbouringTiles(t *testing.T) {
	fsys := &watched{FS: os.DirFS(format1), sequential: true}
	world := mustOpen(t, fsys)
	for _, key := range caches.RootKey.Children() {
		if _, err := world.Imagery.Image(t.Context(), key); err != nil {
			t.Fatal(err)
		}
	}
	if opened := fsys.opened.Load(); opened != 3 {
		t.Errorf("%d files were opened, want the header, a page and a bundle", opened)
	}
}

func TestEveryBadFileGivesOneLineThatNamesIt(t *testing.T) {
	other := inMemory(t)
	damages := map[string]func(data []byte) []byte{
		"":           nil,
		"cut short":  func(data []byte) []byte { return data[:len(data)-1] },
		"is cut":     func([]byte) []byte { return nil },
		"checksum":   func(data []byte) []byte { data[len(data)-1] ^= 1; return data },
		"not match":  func(data []byte) []byte { data[packformat.PrefixBytes] ^= 1; return data },
		"version 2":  func(data []byte) []byte { data[4] = 2; return data },
		"not a file": func([]byte) []byte { return []byte("<html>Not found</html>") },
		"limit":      func(data []byte) []byte { data[11] = 0x7f; return data },
		"another":    func(data []byte) []byte { data[20] ^= 1; return data },
	}
	for path := range other {
		for cause, damage := range damages {
			for _, sequential := range []bool{false, true} {
				files := inMemory(t)
				if damage == nil {
					delete(files, path)
				} else {
					files[path].Data = damage(files[path].Data)
				}
				found := faults(t.Context(), &watched{FS: files, sequential: sequential})
				if len(found) != 1 {
					t.Errorf("%s, %q: got %d texts, want 1: %v", path, cause, len(found), found)
				}
				mayBeAbsent := damage == nil && (strings.HasPrefix(path, "models") || strings.HasPrefix(path, "textures"))
				for text, err := range found {
					if !strings.HasPrefix(text, "tiny/"+path+": ") || !strings.Contains(text, cause) || strings.Contains(text, "\n") {
						t.Errorf("%s, %q: got %q", path, cause, text)
					}
					if errors.Is(err, assets.ErrAbsent) != mayBeAbsent {
						t.Errorf("%s, %q: absent should be %v: %v", path, cause, mayBeAbsent, err)
					}
				}
			}
		}
	}
}

func TestAModelIsFoundWhenItsFileAppearsAndByAnySpelling(t *testing.T) {
	files, whole := inMemory(t), inMemory(t)
	for path := range files {
		if strings.HasPrefix(path, "models") {
			delete(files, path)
		}
	}
	world := mustOpen(t, files)
	if _, err := world.Models.Model(t.Context(), packtest.Hut); !errors.Is(err, assets.ErrAbsent) {
		t.Fatalf("got %v, want absent", err)
	}
	maps.Copy(files, whole)
	if _, err := world.Models.Model(t.Context(), "./village/HUT.glb"); err != nil {
		t.Error(err)
	}
}

func TestATextureIsDecodedOnceWhileAModelHoldsIt(t *testing.T) {
	world := mustOpen(t, inMemory(t))
	first, firstErr := world.Models.Model(t.Context(), packtest.Hut)
	runtime.GC()
	second, secondErr := world.Models.Model(t.Context(), packtest.Hut)
	if err := errors.Join(firstErr, secondErr); err != nil {
		t.Fatal(err)
	}
	pixels := weak.Make(&first.Textures[0].Mips[0][0])
	if &first.Textures[0].Mips[0][0] != &second.Textures[0].Mips[0][0] {
		t.Error("the texture was decoded twice")
	}
	if runtime.GC(); pixels.Value() != nil {
		t.Error("the pack keeps a texture that no model holds")
	}
	runtime.KeepAlive(world)
}

func TestGeometryIsReadWithoutTheTextureFiles(t *testing.T) {
	files := inMemory(t)
	expected, err := mustOpen(t, files).Models.Model(t.Context(), packtest.Hut)
	if err != nil {
		t.Fatal(err)
	}
	maps.DeleteFunc(files, func(path string, _ *fstest.MapFile) bool { return strings.HasPrefix(path, "textures") })
	source, ok := mustOpen(t, files).Models.(assets.GeometrySource)
	if !ok {
		t.Fatal("the pack's model source is not a GeometrySource")
	}
	actual, err := source.Geometry(t.Context(), packtest.Hut)
	if err != nil || !reflect.DeepEqual(actual.Levels, expected.Levels) || len(actual.Textures) != len(expected.Textures) {
		t.Errorf("Geometry returned %+v, %v; expected the levels of %+v", actual, err, expected)
	}
}

type openFunc func(name string) (fs.File, error)

func (f openFunc) Open(name string) (fs.File, error) { return f(name) }

func TestTryAgainFromTheFileSystemIsPassedOn(t *testing.T) {
	files, busy := inMemory(t), false
	world := mustOpen(t, openFunc(func(name string) (fs.File, error) {
		if busy {
			return nil, &fs.PathError{Op: "open", Path: name, Err: &assets.TryAgainError{}}
		}
		return files.Open(name)
	}))
	busy = true
	_, err := world.Terrain.Heights(t.Context(), caches.RootKey)
	if _, ok := errors.AsType[*assets.TryAgainError](err); !ok {
		t.Fatalf("got %v, want try again", err)
	}
	busy = false
	packtest.Source{}.Check(t, world)
}

func TestASourceReturnsWhenCancelledWhileTheFileSystemHangs(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	files, hang := inMemory(t), make(chan struct{})
	defer close(hang)
	world := mustOpen(t, openFunc(func(name string) (fs.File, error) {
		if name != pack.HeaderName {
			cancel()
			<-hang
		}
		return files.Open(name)
	}))
	if _, err := world.Imagery.Image(ctx, caches.RootKey); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
}

func FuzzOpen(f *testing.F) {
	paths := packtest.Under(packtest.Files(f, format1), "")
	for i, path := range paths {
		f.Add(uint8(i), inMemory(f)[path].Data)
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		files, path := inMemory(t), paths[int(which)%len(paths)]
		files[path].Data = data
		for text := range faults(t.Context(), files) {
			if !strings.HasPrefix(text, "tiny/") || strings.Contains(text, "\n") || strings.Contains(text, "panicked") {
				t.Errorf("got %q", text)
			}
		}
	})
}
