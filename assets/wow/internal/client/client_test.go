package client_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/wow/internal/client"
	"github.com/overland-engine/overland/internal/testing/wowtest"
)

func read(t *testing.T, name string, paths ...string) (string, error) {
	files, err := client.Open(paths...)
	if err != nil {
		return "", err
	}
	defer files.Close()
	data, err := client.Read(t.Context(), files, name, func(file *client.File) ([]byte, error) { return io.ReadAll(file) })
	return string(data), err
}

func TestTheStrongestCopyWins(t *testing.T) {
	const name = `World\Which.txt`
	order := []string{
		"world/WHICH.txt", "alternate.MPQ", "Patch-Z.mpq", "patch-a.MPQ", "patch-3.MPQ", "patch-2.MPQ", "enUS/patch-enUS-3.MPQ", "enUS/patch-enUS-2.MPQ",
		"patch.MPQ", "enUS/patch-enUS.MPQ", "expansion.MPQ", "lichking.MPQ", "common.MPQ", "common-2.MPQ", "enUS/locale-enUS.MPQ",
		"enUS/speech-enUS.MPQ", "enUS/expansion-locale-enUS.MPQ", "enUS/lichking-locale-enUS.MPQ", "other.mpq",
	}
	dir := wowtest.Files{order[0]: []byte(order[0])}.Write(t, t.TempDir())
	for _, archive := range order[1:] {
		wowtest.Files{name: []byte(archive)}.Archive(t, filepath.Join(dir, archive))
	}
	if got, err := read(t, name, filepath.Join(dir, "common.MPQ"), dir); got != "common.MPQ" {
		t.Errorf("an archive that was listed first lost to %q, with %v", got, err)
	}
	for _, want := range order {
		if got, err := read(t, "world/which.TXT", dir); got != want {
			t.Fatalf("got %q and %v, want %q", got, err, want)
		}
		if err := os.Remove(filepath.Join(dir, want)); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := read(t, name, dir); !errors.Is(err, assets.ErrAbsent) {
		t.Errorf("with no copy: %v", err)
	}
}

func TestAPatchMayDeleteAFileOrBeAFolder(t *testing.T) {
	dir := wowtest.Files{"patch-4.MPQ/b.txt": []byte("new")}.Write(t, t.TempDir())
	wowtest.Files{"a.txt": []byte("old"), "b.txt": []byte("old")}.Archive(t, filepath.Join(dir, "common.MPQ"))
	wowtest.Files{"a.txt": nil}.Archive(t, filepath.Join(dir, "patch.MPQ"), "-D")
	if got, err := read(t, "a.txt", dir); !errors.Is(err, assets.ErrAbsent) {
		t.Errorf("a deleted file gave %q and %v", got, err)
	}
	if got, err := read(t, "b.txt", dir); got != "new" {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestFoldersThatDifferOnlyInCaseAreOne(t *testing.T) {
	files := client.Loose(wowtest.Files{"WORLD/maps/a": nil, "World/Maps/b": nil, "world/c": nil}.Write(t, t.TempDir()))
	for _, name := range []string{`World\Maps\A`, "world/maps/b", "WORLD/C"} {
		if !files.Has(name) {
			t.Errorf("%s was not found", name)
		}
	}
}

func TestNoNameLeadsOutsideAFolder(t *testing.T) {
	dir := wowtest.Files{"outside.txt": []byte("x"), "data/inside.txt": []byte("x")}.Write(t, t.TempDir())
	files := client.Loose(filepath.Join(dir, "data"))
	for name, want := range map[string]bool{`\INSIDE.txt`: true, `..\outside.txt`: false, filepath.Join(dir, "outside.txt"): false, "": false} {
		if files.Has(name) != want {
			t.Errorf("Has(%q) is %v", name, !want)
		}
	}
}

func TestNamesWhatCannotBeOpened(t *testing.T) {
	for want, files := range map[string]wowtest.Files{
		"patch.MPQ: the file is not an MPQ archive":          {"patch.MPQ": []byte("junk")},
		"0000000001.idx: data from a later version of the g": {"data/0000000001.idx": nil},
		"a.txt: the path is not a regular file":              {"a.txt/b": nil},
	} {
		if _, err := read(t, "a.txt", files.Write(t, t.TempDir())); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
