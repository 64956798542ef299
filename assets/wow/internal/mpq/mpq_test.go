package mpq_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overland-engine/overland/assets/wow/internal/chunked"
	"github.com/overland-engine/overland/assets/wow/internal/mpq"
	"github.com/overland-engine/overland/internal/testing/wowtest"
)

// members has sectors that compress well, badly and not at all, and sizes around a sector's.
func members() wowtest.Files {
	random := rand.NewChaCha8([32]byte{})
	dice, noise := rand.New(random), make([]byte, 9001)
	_, _ = random.Read(noise)
	var echoes []byte
	for len(echoes) < 60000 {
		echoes = append(echoes, noise[dice.IntN(1500):][:1+dice.IntN(1<<dice.IntN(10))]...)
	}
	return wowtest.Files{
		`World\Maps\Echoes.adt`: echoes,
		`World\noise.bin`:       noise,
		`mixed.bin`:             wowtest.Bytes(make([]byte, 5000), noise, make([]byte, 5000)),
		`sector.bin`:            bytes.Repeat([]byte("0123456789abcdef"), 256),
		`tiny.txt`:              []byte("abc"),
		`empty.txt`:             nil,
	}
}

func pack(t testing.TB, files wowtest.Files, options string) []byte {
	path := filepath.Join(t.TempDir(), "test.mpq")
	files.Archive(t, path, strings.Fields(options)...)
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func read(archive []byte, name string) ([]byte, error) {
	a, err := mpq.Open(chunked.Section(archive))
	if err != nil {
		return nil, err
	}
	file, err := a.Open(name)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
}

func TestReadsWhatSmpqWrites(t *testing.T) {
	files := members()
	for _, version := range []int{1, 2} {
		for _, options := range []string{
			"-C none", "-C ZLIB", "-C BZIP2", "-C PKWARE", "-C IMPLODE", "-S", "-U", "-U -C none", "-U -C BZIP2", "-N -A",
			"-E", "-E -F", "-E -F -S", "-E -C none", "-E -C IMPLODE", "-O 1033",
		} {
			options = fmt.Sprintf("-M %d %s", version, options)
			t.Run(options, func(t *testing.T) {
				archive := pack(t, files, options)
				if int(archive[12])+1 != version {
					t.Fatalf("smpq wrote version %d", archive[12]+1)
				}
				for name, want := range files {
					if got, err := read(archive, strings.ToUpper(strings.ReplaceAll(name, `\`, "/"))); err != nil || !bytes.Equal(got, want) {
						t.Errorf("%s: %d bytes of %d, and %v", name, len(got), len(want), err)
					}
				}
				if _, err := read(archive, "other.txt"); !errors.Is(err, fs.ErrNotExist) {
					t.Errorf("an absent name gave %v", err)
				}
			})
		}
	}
}

func TestReadsAnyPartOfAMemberAfterOtherData(t *testing.T) {
	const name = `World\Maps\Echoes.adt`
	want, archive := members()[name], append(make([]byte, 1024), pack(t, members(), "-E -F")...)
	a, err := mpq.Open(chunked.Section(archive))
	if err != nil {
		t.Fatal(err)
	}
	file, err := a.Open(name)
	if err != nil || file.Load() != nil {
		t.Fatal(err)
	}
	clear(archive) // A loaded member no longer needs it.
	for _, offset := range []int{50000, 4090, 0, 12288} {
		got := make([]byte, 5000)
		if _, err := file.ReadAt(got, int64(offset)); err != nil || !bytes.Equal(got, want[offset:][:5000]) {
			t.Errorf("at %d: wrong bytes, and %v", offset, err)
		}
	}
	if n, err := file.ReadAt(make([]byte, 10), file.Size()-4); n != 4 || !errors.Is(err, io.EOF) {
		t.Errorf("past the end: %d bytes and %v", n, err)
	}
}

func TestPrefersTheNeutralLocale(t *testing.T) {
	path := filepath.Join(t.TempDir(), "test.mpq")
	wowtest.Files{"a.txt": []byte("German")}.Archive(t, path, "-O", "1031", "-m", "16")
	wowtest.Files{"a.txt": []byte("neutral")}.Archive(t, path)
	archive, _ := os.ReadFile(path)
	if got, err := read(archive, "a.txt"); string(got) != "neutral" {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestRefusesWhatItCannotRead(t *testing.T) {
	const name = "sector.bin"
	one := wowtest.Files{name: members()[name]}
	whole := pack(t, one, "-N -A")
	changed := func(offset int, value any) []byte {
		archive := bytes.Clone(whole)
		copy(archive[offset:], wowtest.Bytes(value))
		return archive
	}
	for want, archive := range map[string][]byte{
		"later version of the game (MPQ version 4":                  pack(t, one, "-M 4"),
		"later version of the game (the file is compressed with LZ": pack(t, one, "-C LZMA"),
		"method, 0x01, is not read":                                 changed(44+8, uint8(1)),
		"not an MPQ archive":                                        []byte("PK and so on"),
		"bytes early":                                               whole[:len(whole)-1],
		"the limit is":                                              changed(24, 1<<30),
		"the file's sectors are":                                    changed(14, uint16(60)),
		"cannot be unpacked":                                        changed(44+8+12, 0x55555555),
		"out of order":                                              changed(44+4, 0),
	} {
		if _, err := read(archive, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzArchive(f *testing.F) {
	const name = "a.txt"
	for _, options := range []string{"-M 1 -C ZLIB", "-C BZIP2", "-C PKWARE", "-E -F -S", "-U"} {
		f.Add(pack(f, wowtest.Files{name: bytes.Repeat([]byte("overland "), 600)}, options+" -N -A"))
	}
	f.Fuzz(func(t *testing.T, archive []byte) {
		if data, _ := read(archive, name); len(data) > mpq.MaxFileBytes {
			t.Errorf("it gave %d bytes", len(data))
		}
	})
}
