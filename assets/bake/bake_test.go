package bake_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/bake"
	"github.com/overland-engine/overland/assets/internal/packtest"
	"github.com/overland-engine/overland/assets/pack"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/testinput"
)

func write(t *testing.T, world *assets.World, dir string, options bake.Options) *assets.World {
	t.Helper()
	if err := bake.Write(t.Context(), world, dir, options); err != nil {
		t.Fatal(err)
	}
	return reopen(t, dir)
}

func reopen(t *testing.T, dir string) *assets.World {
	t.Helper()
	world, err := pack.Open(os.DirFS(dir), dir)
	if err != nil {
		t.Fatal(err)
	}
	return world
}

type imageFunc func(context.Context, caches.TileKey) (*assets.ImageTile, error)

func (f imageFunc) Image(ctx context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	return f(ctx, key)
}

type modelFunc func(context.Context, string) (*assets.Model, error)

func (f modelFunc) Model(ctx context.Context, path string) (*assets.Model, error) {
	return f(ctx, path)
}

func TestAPackGivesBackItsWorldAndBakesToItself(t *testing.T) {
	first, second := t.TempDir(), t.TempDir()
	var shares []float64
	baked := write(t, packtest.Source{}.World(), first, bake.Options{Progress: func(done, total int) {
		shares = append(shares, float64(done)/float64(total))
	}})
	packtest.Source{}.Check(t, baked)
	if len(shares) < 5 || !slices.IsSorted(shares) || shares[len(shares)-1] != 1 {
		t.Errorf("progress went %v", shares)
	}
	files := packtest.Files(t, first)
	if models, textures := packtest.Under(files, "models/"), packtest.Under(files, "textures/"); len(models) != 2 || len(textures) != 1 {
		t.Errorf("got %v and %v, want two models that share a texture", models, textures)
	}
	write(t, baked, second, bake.Options{})
	write(t, baked, first, bake.Options{})
	if !maps.Equal(files, packtest.Files(t, second)) || !maps.Equal(files, packtest.Files(t, first)) {
		t.Error("baking a pack again changed its files")
	}
}

func TestARebakeWritesOnlyWhatChangedAndLeavesOtherFiles(t *testing.T) {
	dir, fresh := t.TempDir(), t.TempDir()
	write(t, packtest.Source{}.World(), dir, bake.Options{})
	files := packtest.Files(t, dir)
	kept := filepath.Join(dir, packtest.Under(files, "imagery/")[0])
	before, _ := os.Stat(kept)
	testinput.Write(t, filepath.Join(dir, packtest.Under(files, "cells/")[0]), "damaged")
	testinput.Write(t, filepath.Join(dir, packtest.Under(files, "terrain/")[0]+".KILLED.tmp"), "OV")
	foreign := map[string]string{
		"notes.txt": "", "models/inn.glb": "OVLD", "terrain/draft.tmp": "",
		"terrain/" + strings.Repeat("a", 32) + ".ovl": "mine",
	}
	for path, text := range foreign {
		testinput.Write(t, filepath.Join(dir, path), text)
	}

	raised := packtest.Source{Raise: 5}
	raised.Check(t, write(t, raised.World(), dir, bake.Options{Prune: true}))
	if after, _ := os.Stat(kept); !os.SameFile(before, after) {
		t.Error("an unchanged bundle was written again")
	}
	write(t, raised.World(), fresh, bake.Options{})
	want := packtest.Files(t, fresh)
	maps.Copy(want, foreign)
	if got := packtest.Files(t, dir); !maps.Equal(got, want) {
		t.Errorf("the folder has %v, want %v", packtest.Under(got, ""), packtest.Under(want, ""))
	}
}

func TestAnOpenPackOutlivesOneChangeOfItsFolder(t *testing.T) {
	dir := t.TempDir()
	first, second, third := packtest.Source{}, packtest.Source{Raise: 5}, packtest.Source{Raise: 9}
	running := write(t, first.World(), dir, bake.Options{})
	firstTerrain := packtest.Under(packtest.Files(t, dir), "terrain/")
	write(t, second.World(), dir, bake.Options{})
	later := write(t, second.World(), dir, bake.Options{})
	first.Check(t, running)

	write(t, third.World(), dir, bake.Options{})
	second.Check(t, later)
	for _, path := range firstTerrain {
		if _, err := os.Stat(filepath.Join(dir, path)); err == nil {
			t.Errorf("%s outlived two changes", path)
		}
	}
}

func TestThePreviousPackIsWholeAtEveryMomentOfAFailedBake(t *testing.T) {
	dir := t.TempDir()
	write(t, packtest.Source{}.World(), dir, bake.Options{})
	before := packtest.Files(t, dir)
	for _, stop := range []float64{0.1, 0.5, 0.95} {
		ctx, cancel := context.WithCancel(t.Context())
		err := bake.Write(ctx, packtest.Source{Raise: 5}.World(), dir, bake.Options{Progress: func(done, total int) {
			if float64(done) >= stop*float64(total) && ctx.Err() == nil {
				packtest.Source{}.Check(t, reopen(t, dir))
				cancel()
			}
		}})
		cancel()
		if !errors.Is(err, context.Canceled) || !maps.Equal(before, packtest.Files(t, dir)) {
			t.Errorf("stopped at %v: got %v and the files %v", stop, err, packtest.Under(packtest.Files(t, dir), ""))
		}
	}
}

func TestAFileThatCannotBeWrittenEndsTheBake(t *testing.T) {
	dir := t.TempDir()
	testinput.Write(t, filepath.Join(dir, "imagery"), "in the way")
	err := bake.Write(t.Context(), packtest.Source{}.World(), dir, bake.Options{})
	if err == nil || !strings.HasPrefix(err.Error(), filepath.Join(dir, "imagery")) {
		t.Errorf("got %v", err)
	}
	if got := packtest.Files(t, dir); !maps.Equal(got, map[string]string{"imagery": "in the way"}) {
		t.Errorf("the folder has %v", packtest.Under(got, ""))
	}
}

func TestAForeignFileWithTheHeadersNameIsNotOverwritten(t *testing.T) {
	dir := t.TempDir()
	testinput.Write(t, filepath.Join(dir, pack.HeaderName), "mine")
	err := bake.Write(t.Context(), packtest.Source{}.World(), dir, bake.Options{})
	if got := packtest.Files(t, dir); err == nil || !maps.Equal(got, map[string]string{pack.HeaderName: "mine"}) {
		t.Errorf("got %v and the files %v", err, packtest.Under(got, ""))
	}
}

func TestBakesIntoOneFolderTakeTurns(t *testing.T) {
	dir := t.TempDir()
	var group errgroup.Group
	for raise := range 4 {
		group.Go(func() error {
			return bake.Write(t.Context(), packtest.Source{Raise: float32(raise)}.World(), dir, bake.Options{})
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	last := reopen(t, dir)
	packtest.Source{Raise: float32(last.MinHeight + 1)}.Check(t, last)
}

func TestAWorldWithNoPracticalEndNeedsMaxZoom(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "pack")
	world := packtest.Source{}.World()
	world.TerrainZoom, world.ImageryZoom = caches.MaxZoom, caches.MaxZoom
	world.CellZooms |= 1 << 20
	for _, limit := range []*int{nil, new(25), new(-1)} {
		if err := bake.Write(t.Context(), world, dir, bake.Options{MaxZoom: limit}); err == nil || !strings.Contains(err.Error(), "--max-zoom") {
			t.Errorf("got %v", err)
		}
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("a refused bake made its folder")
	}
	var notes []string
	baked := write(t, world, dir, bake.Options{MaxZoom: new(1), Notify: func(note string) { notes = append(notes, note) }})
	packtest.Source{}.Check(t, baked)
	if len(notes) != 1 || !strings.Contains(notes[0], "--max-zoom 20") {
		t.Errorf("got the notes %q, want one about the cells that were not searched", notes)
	}

	coarse := write(t, baked, t.TempDir(), bake.Options{MaxZoom: new(0)})
	_, err := coarse.Terrain.Heights(t.Context(), caches.PackTileKey(1, 0, 0))
	if coarse.TerrainZoom != 0 || coarse.PlacementCount != baked.PlacementCount || !errors.Is(err, assets.ErrAbsent) {
		t.Errorf("at zoom 0 got %+v and %v", coarse.Info, err)
	}
}

func TestASourceThatFailsForTheMomentIsAskedAgain(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		world := packtest.Source{}.World()
		world.Imagery = imageFunc(func(ctx context.Context, key caches.TileKey) (*assets.ImageTile, error) {
			if calls.Add(1) <= 7 {
				return nil, &assets.TryAgainError{After: time.Minute}
			}
			return packtest.Source{}.Image(ctx, key)
		})
		packtest.Source{}.Check(t, write(t, world, dir, bake.Options{}))
	})
}

func TestAModelFallsBackToItsLiveFormOrIsReportedOnce(t *testing.T) {
	world := packtest.Source{}.World()
	world.Models = nil
	world.LiveModels = modelFunc(func(ctx context.Context, path string) (*assets.Model, error) {
		if path == packtest.Hut {
			return nil, errors.New("it is torn")
		}
		return packtest.Source{}.Model(ctx, path)
	})
	var notes []string
	if err := bake.Write(t.Context(), world, t.TempDir(), bake.Options{}); err == nil || !strings.Contains(err.Error(), packtest.Hut+": it is torn") {
		t.Errorf("error without AllowMissing = %v", err)
	}
	options := bake.Options{AllowMissing: true, Notify: func(note string) { notes = append(notes, note) }}
	baked := write(t, write(t, world, t.TempDir(), options), t.TempDir(), options)
	if len(notes) != 1 || !strings.Contains(notes[0], packtest.Hut+": it is torn") {
		t.Errorf("got the notes %q", notes)
	}
	_, hutErr := baked.Models.Model(t.Context(), packtest.Hut)
	_, towerErr := baked.Models.Model(t.Context(), packtest.Tower)
	if !errors.Is(hutErr, assets.ErrAbsent) || towerErr != nil || baked.PlacementCount != world.PlacementCount {
		t.Errorf("got %v, %v and %d placements", hutErr, towerErr, baked.PlacementCount)
	}
}
