package open_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

// replaceKeepingTime gives a file other content of the same size, and restores its modification time.
func (p *project) replaceKeepingTime(name, content string) {
	info, err := os.Stat(p.path(name))
	p.must(err)
	if info.Size() != int64(len(content)) {
		p.t.Fatalf("size of the new %s = %d, expected %d", name, len(content), info.Size())
	}
	testinput.Write(p.t, p.path(name), content)
	p.must(os.Chtimes(p.path(name), info.ModTime(), info.ModTime()))
}

// bakePack bakes world.toml with p's cache, and returns the files of the pack.
func (p *project) bakePack(options open.Options) map[string]string {
	p.t.Helper()
	world, err := p.try("world.toml", options)
	p.must(err)
	directory := p.t.TempDir()
	p.must(bake.Write(p.t.Context(), world, directory, bake.Options{}))
	p.must(world.Close())
	return packtest.Files(p.t, directory)
}

func (p *project) bakePackWithEmptyCache() map[string]string {
	return (&project{t: p.t, dir: p.dir, cache: p.t.TempDir()}).bakePack(open.Options{})
}

func TestReplacingAFileWithTheSameSizeAndTimeChangesTheBake(t *testing.T) {
	const rows = "model,x,z\nmodels/hut.gltf,10,5\n"
	for name, content := range map[string]string{
		"height.r16":          strings.Repeat("\x02\x00", 33*33),
		"town/town.csv":       strings.Replace(rows, "10", "20", 1),
		"town/models/hut.bin": corners(9),
	} {
		for _, revalidate := range []bool{false, true} {
			p := newProject(t)
			p.write("world.toml", strings.Replace(town, "height.png", "height.r16", 1))
			p.write("height.r16", strings.Repeat("\x01\x00", 33*33))
			p.write("town/town.csv", rows)
			watch := new(open.Watch)
			previous := p.bakePack(open.Options{Watch: watch})
			p.replaceKeepingTime(name, content)
			if !watch.Changed() {
				t.Errorf("%s: the watch reports no change", name)
			}
			actual := p.bakePack(open.Options{Revalidate: revalidate})
			if maps.Equal(actual, previous) || !maps.Equal(actual, p.bakePackWithEmptyCache()) {
				t.Errorf("%s, Revalidate = %v: the pack is stale", name, revalidate)
			}
		}
	}
}

func TestRevalidateRepairsACorruptCache(t *testing.T) {
	p := newProject(t)
	expected := p.bakePack(open.Options{})
	for _, directory := range []string{"/terrain/", "/imagery/", "/cells/", "/models/"} {
		files := packtest.Files(t, p.cache)
		path := packtest.Under(files, directory)[0]
		corrupt := []byte(files[path])
		corrupt[len(corrupt)-1] ^= 1
		testinput.Write(t, filepath.Join(p.cache, path), string(corrupt))
		if !maps.Equal(p.bakePack(open.Options{Revalidate: true}), expected) || packtest.Files(t, p.cache)[path] != files[path] {
			t.Errorf("a corrupt file in %s was not repaired", directory)
		}
	}
	if p.bakePack(open.Options{Revalidate: true}); p.progressed {
		t.Error("an unchanged world was baked again")
	}
}
