// Package overland_test holds the tests of the project as a whole.
package overland_test

import (
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/overland-engine/overland/"

// dependencies returns everything that each package links, with the module's own prefix removed.
func dependencies(t *testing.T) map[string][]string {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(listing), module, "./")) {
		fields := strings.Fields(line)
		all[fields[0]] = fields[1:]
	}
	return all
}

func within(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") })
}

func TestPackagesImportOnlyWhatIsBelowThem(t *testing.T) {
	const ebitengine = "github.com/hajimehoshi/ebiten/v2"
	core := []string{"./caches", "./ecs", "./assets", "./assets/terrain", "./systems/internal/loader", "./components", "./systems", "./systems/executor",
		"./systems/internal/budget", "./systems/internal/loadqueue", "./systems/internal/lod",
		"./internal/flight", "./internal/loadcache"}
	forTools := []string{"github.com/qmuntal/gltf", "github.com/alecthomas/kong", "github.com/pelletier/go-toml/v2", "modernc.org/sqlite",
		"golang.org/x/image/tiff", "./assets/geotiff", "./assets/wow", "./assets/gltf", "./assets/open"}
	all := dependencies(t)
	for name, linked := range all {
		for _, other := range linked {
			own := within(other, ".")
			var allowed bool
			switch {
			case name == "./caches":
				allowed = !own && !strings.Contains(strings.Split(other, "/")[0], ".")
			case name == "./ecs":
				allowed = !own
			case slices.Contains(core, name):
				allowed = (!own || slices.Contains(core, other) && rank(other) <= rank(name)) && !within(other, append(forTools, ebitengine)...)
			case name == "./assets/pack", within(name, "./game", "./systems/render"):
				allowed = !within(other, forTools...) && rank(other) <= rank(name)
			default:
				allowed = within(name, "./internal") || rank(other) <= rank(name)
			}
			draws := within(name, "./systems/render", "./game", "./cmd", "./examples", "./internal/testing/pixeltest", "./internal/testing/playtest") && name != "./game/traverse"
			if !allowed || within(other, ebitengine) && !draws {
				t.Errorf("%s links %s", name, other)
			}
		}
	}
	if !slices.Contains(all["./game"], ebitengine) || !slices.Contains(all["./cmd/overland"], forTools[0]) {
		t.Error("the listing lacks what is known to be linked, so the rules were not tested")
	}
}

// rank orders the layers. Internal packages serve any layer, and are judged by who links them.
func rank(name string) int {
	layers := []string{"./caches", "./assets", "./ecs", "./components", "./systems", "./game", "./cmd", "./examples"}
	if within(name, "./internal") {
		return 1
	}
	return slices.IndexFunc(layers, func(layer string) bool { return within(name, layer) })
}

func TestEveryPublicPackageIsDescribedInItsDocFileAlone(t *testing.T) {
	public := 0
	for name := range dependencies(t) {
		if strings.Contains(name, "/internal/") || rank(name) < 0 || within(name, "./cmd", "./examples") {
			continue
		}
		public++
		files, _ := filepath.Glob(filepath.Join(name, "*.go"))
		var described []string
		for _, file := range files {
			parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.PackageClauseOnly|parser.ParseComments)
			if err != nil {
				t.Fatal(err)
			}
			if strings.HasPrefix(parsed.Doc.Text(), "Package "+filepath.Base(name)+" ") {
				described = append(described, filepath.Base(file))
			}
		}
		if !slices.Equal(described, []string{"doc.go"}) {
			t.Errorf("%s is described in %v, not in doc.go", name, described)
		}
	}
	if public < 20 {
		t.Errorf("only %d packages were found", public)
	}
}
