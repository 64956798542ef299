package overland_test

import (
	"encoding/json/v2"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	// A comment above a block names the file that it quotes.
	goBlock = regexp.MustCompile("(?s)(?:<!-- (\\S+) -->\n)?```go\n(.*?)```")
	fenced  = regexp.MustCompile("(?s)```.*?```")
	inline  = regexp.MustCompile("`[^`]*`")
	link    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
)

// The packages that a fragment may use without importing them.
var knownImports = []string{
	"context", "errors", "fmt", "io/fs", "log", "os", "runtime/pprof", "time",
	"github.com/go-gl/mathgl/mgl64", "github.com/hajimehoshi/ebiten/v2", "github.com/mlange-42/arche/generic",
	module + "assets", module + "assets/open", module + "assets/pack", module + "assets/sample", module + "caches",
	module + "components", module + "ecs", module + "game", module + "game/adventure", module + "game/controls",
	module + "game/hud", module + "game/player", module + "game/traverse", module + "systems",
	module + "systems/executor", module + "systems/render",
}

func pages(t *testing.T) []string {
	found, err := filepath.Glob("docs/*.md")
	if err != nil || len(found) == 0 {
		t.Fatal("no pages were found", err)
	}
	return append(found, "README.md", "CONTRIBUTING.md", "CHANGELOG.md")
}

func readPage(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// program makes a file of a block: as it is if it is whole, or else as the body of a function with a game g.
func program(block string) string {
	if strings.HasPrefix(block, "package ") {
		return block
	}
	source := "package fragment\n"
	for _, imported := range knownImports {
		if name := path.Base(strings.TrimSuffix(imported, "/v2")); name == "game" || regexp.MustCompile(`(?m)^[^/\n]*\b`+name+`\.[A-Z]`).MatchString(block) {
			source += fmt.Sprintf("import %q\n", imported)
		}
	}
	return source + "func Run(g *game.Game) error {{\n" + block + "}\nreturn nil\n}\n"
}

func TestTheManualsCodeCompiles(t *testing.T) {
	dir := t.TempDir()
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	overlay, arguments := map[string]string{}, []string{"build", "-overlay", filepath.Join(dir, "overlay.json")}
	for _, page := range pages(t) {
		for i, block := range goBlock.FindAllStringSubmatch(readPage(t, page), -1) {
			if quoted := block[1]; quoted != "" {
				if !strings.Contains(readPage(t, quoted), block[2]) {
					t.Errorf("%s misquotes %s", page, quoted)
				}
				continue
			}
			name := fmt.Sprintf("%s-%d", filepath.Base(page), i+1)
			if err := os.WriteFile(filepath.Join(dir, name), []byte(program(block[2])), 0o666); err != nil {
				t.Fatal(err)
			}
			overlay[filepath.Join(here, "docs", name, "block.go")] = filepath.Join(dir, name)
			arguments = append(arguments, "./docs/"+name)
		}
	}
	listing, err := json.Marshal(map[string]any{"Replace": overlay})
	if err != nil || os.WriteFile(arguments[2], listing, 0o666) != nil || len(overlay) < 2 {
		t.Fatalf("%d blocks were found: %v", len(overlay), err)
	}
	if output, err := exec.CommandContext(t.Context(), "go", arguments...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func anchors(prose string) (names []string) {
	dropped := regexp.MustCompile(`[^\pL\pN_ -]`)
	for _, title := range heading.FindAllStringSubmatch(prose, -1) {
		names = append(names, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
	}
	return names
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	prose := func(page string) string { return fenced.ReplaceAllString(readPage(t, page), "") }
	for _, page := range pages(t) {
		for _, found := range link.FindAllStringSubmatch(inline.ReplaceAllString(prose(page), ""), -1) {
			target, anchor := filepath.Join(filepath.Dir(page), found[1]), found[2]
			if found[1] == "" {
				target = page
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors(prose(target)), anchor) {
				t.Errorf("%s links to %s", page, found[0][1:])
			}
		}
	}
}

func TestTheReadmeListsEveryPageAndExample(t *testing.T) {
	examples, _ := filepath.Glob("examples/*/main.go")
	readme := readPage(t, "README.md")
	for _, file := range append(pages(t), examples...) {
		if name := strings.TrimSuffix(filepath.ToSlash(file), "/main.go"); strings.Contains(name, "/") && !strings.Contains(readme, "("+name+")") {
			t.Errorf("the README does not list %s", name)
		}
	}
}
