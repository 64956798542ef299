package render

import (
	"embed"
	"fmt"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/overland-engine/overland/assets"
)

//go:embed shaders/*.kage
var shaderFiles embed.FS

// program names a shader: a kind, plus the features that it has. Software GL runs both sides of every
// branch, so a feature that is not needed is compiled out.
type program uint16

// The kinds. Those from coarseProgram on keep the least of what they draw.
const (
	bytesProgram program = iota
	layerProgram
	groundDepthProgram
	groundProgram
	flatProgram
	modelProgram
	coarseProgram
	fineProgram

	kindMask = 7
)

// Kage has no imports, so a kind is its files joined.
var programFiles = [...]string{
	bytesProgram:       "bytes",
	layerProgram:       "layer",
	groundDepthProgram: "depth ground_depth",
	groundProgram:      "haze depth tiles water grain sky ground",
	flatProgram:        "haze tiles flat",
	modelProgram:       "haze depth surface model",
	coarseProgram:      "depth surface coarse",
	fineProgram:        "depth surface fine",
}

// The features, which a shader sees as constants of the same names.
const (
	plain program = (kindMask + 1) << iota
	textured
	grainy
	wet
	tinting
	hurried
	unfiltered
)

const featureNames = "plain textured grainy wet tinting hurried unfiltered"

// with adds a feature if it is needed.
func (p program) with(feature program, needed bool) program {
	if needed {
		return p | feature
	}
	return p
}

// compile panics on failure, since the source is the package's own.
func (p program) compile() *ebiten.Shader {
	source := fmt.Appendf(nil, "//kage:unit pixels\npackage main\nconst tileCells = %d.0\nconst maxDaylight = %f\nconst sunX = %f\nconst sunY = %f\nconst sunZ = %f\n",
		assets.TileCells, assets.MaxDaylight, assets.SunX, assets.SunY, assets.SunZ)
	for i, name := range strings.Fields(featureNames) {
		source = fmt.Appendf(source, "const %s = %t\n", name, p&(plain<<i) != 0)
	}
	for name := range strings.FieldsSeq(programFiles[p&kindMask]) {
		text, err := shaderFiles.ReadFile("shaders/" + name + ".kage")
		if err != nil {
			panic(err)
		}
		source = append(source, text...)
	}
	shader, err := ebiten.NewShader(source)
	if err != nil {
		panic(fmt.Sprintf("render: the shader of %s: %v", programFiles[p&kindMask], err))
	}
	return shader
}
