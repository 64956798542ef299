package open_test

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/assets/manifest"
	"github.com/overland-engine/overland/assets/open"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

// rewrite saves a file again with the same content.
func (p *project) rewrite(name string) {
	data, err := os.ReadFile(p.path(name))
	p.must(err)
	p.write(name, string(data))
}

func TestOnlyWhatDependsOnAChangeIsBakedAgain(t *testing.T) {
	const heights, colours, rows, mesh = "height.png", "colour.png", "town/town.csv", "town/models/hut.bin"
	for name, c := range map[string]struct {
		file, text string
		rewritten  []string
		rebaked    string
	}{
		"the water":  {"world.toml", strings.Replace(town, "level = 3", "level = 4", 1), []string{heights, colours, rows, mesh}, ""},
		"the scale":  {"world.toml", strings.Replace(town, "0.1", "0.2", 1), []string{colours, mesh}, "cells terrain"},
		"the table":  {rows, "model,x,z\nmodels/hut.gltf,5,5", []string{heights, colours, mesh}, "cells"},
		"a model":    {mesh, corners(4), []string{heights, colours}, "cells models"},
		"no imagery": {"world.toml", strings.Replace(town, "[imagery]\nsource = \"colour.png\"\nattribution = \"Camera\"", "", 1), []string{heights, rows, mesh}, ""},
	} {
		p := newProject(t)
		before := p.visit()
		p.write(c.file, c.text)
		afresh := &project{t: t, dir: p.dir, cache: t.TempDir()}
		want := afresh.visit()
		for _, name := range c.rewritten {
			p.rewrite(name)
		}
		after := p.visit()
		if !maps.Equal(after, want) || len(p.notes) > 0 || p.progressed != (c.rebaked != "") {
			t.Errorf("%s: the cache has %v, want %v; notes %q", name, packtest.Under(after, ""), packtest.Under(want, ""), p.notes)
		}
		var rebaked []string
		for _, file := range packtest.Under(after, ".ovl") {
			if folder := path.Base(path.Dir(file)); before[file] == "" && folder != "index" {
				rebaked = append(rebaked, folder)
			}
		}
		if got := strings.Join(slices.Compact(rebaked), " "); got != c.rebaked {
			t.Errorf("%s: baked %q again, want %q", name, got, c.rebaked)
		}
	}
}

func TestADamagedCacheIsBakedAgain(t *testing.T) {
	p := newProject(t)
	want := p.visit()
	for _, part := range []string{"overland.pack", "recipe"} {
		for _, text := range []string{"", "junk", "OVLD\x09\x00" + strings.Repeat("\x00", 40)} {
			testinput.Write(t, filepath.Join(p.cache, packtest.Under(packtest.Files(t, p.cache), part)[0]), text)
			if !maps.Equal(p.visit(), want) || !p.progressed {
				t.Errorf("%s holding %q was not baked again", part, text)
			}
		}
	}
	damageTerrain := func() {
		for _, file := range packtest.Under(want, "/terrain/") {
			testinput.Write(t, filepath.Join(p.cache, file), "junk")
		}
	}
	world := p.open("world.toml")
	damageTerrain()
	if _, err := world.Terrain.Heights(t.Context(), caches.RootKey); err == nil || !maps.Equal(p.visit(), want) {
		t.Errorf("a bundle found damaged in play was not mended: %v", err)
	}
	damageTerrain()
	p.write("town/town.csv", "model,x,z\nmodels/hut.gltf,0,0")
	if all := p.placements(p.open("world.toml")); len(all) != 1 {
		t.Errorf("got %v", all)
	}
}

func TestAnOpenWorldKeepsItsFilesUntilItIsClosed(t *testing.T) {
	p := newProject(t)
	old := p.open("world.toml")
	p.write("world.toml", strings.Replace(town, "0.1", "0.2", 1))
	both := p.visit()
	if height, _, err := old.HeightAt(t.Context(), 2, 0); err != nil || height != 1 {
		t.Errorf("the old world gives %v, %v", height, err)
	}
	p.must(old.Close())
	if pruned := p.visit(); len(pruned) >= len(both) {
		t.Errorf("%d of %d files remain", len(pruned), len(both))
	}
}

func TestOpeningsAtOnceEachGetTheirOwnWorld(t *testing.T) {
	p := newProject(t)
	var group errgroup.Group
	for i := range 6 {
		group.Go(func() error {
			scale := float64(1 + i%3)
			world, err := open.World(t.Context(), p.path("height.png"), open.Options{
				CacheDir: p.cache, Terrain: manifest.Terrain{Spacing: new(1.0), Scale: &scale},
			})
			if err != nil {
				return err
			}
			defer world.Close()
			for range 20 {
				if height, _, err := world.HeightAt(t.Context(), 1, 0); err != nil || height != 10*scale {
					t.Errorf("scale %v: got %v, %v", scale, height, err)
				}
			}
			return nil
		})
	}
	p.must(group.Wait())
}

func TestBakesOfWorldsThatAreGoneOrLongUnusedAreSwept(t *testing.T) {
	p := newProject(t)
	sources := func() map[string]string {
		byName, files := map[string]string{}, packtest.Files(t, p.cache)
		for _, file := range packtest.Under(files, "source.txt") {
			byName[filepath.Base(files[file])] = filepath.Join(p.cache, file)
		}
		return byName
	}
	for _, name := range []string{"gone.toml", "old.toml", "kept.toml", "playing.toml"} {
		p.write(name, "imagery.source = 'colour.png'")
		if world := p.open(name); name != "playing.toml" {
			p.must(world.Close())
		}
	}
	p.must(os.Remove(p.path("gone.toml")))
	p.must(os.Remove(p.path("playing.toml")))
	p.must(os.Chtimes(sources()["old.toml"], time.Time{}, time.Now().AddDate(0, -2, 0)))
	testinput.Write(t, filepath.Join(p.cache, "bakes", "mine", "source.txt"), "foreign")
	p.visit()
	if got := slices.Sorted(maps.Keys(sources())); !slices.Equal(got, []string{"foreign", "kept.toml", "playing.toml", "world.toml"}) {
		t.Errorf("the cache has %v", got)
	}
}
