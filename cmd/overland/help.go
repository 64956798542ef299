package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is what Go stamped from git or from the module's version.
func version() string {
	number := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		number = info.Main.Version
	}
	return fmt.Sprintf("overland %s %s %s/%s", number, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

const description = `Overland streams worlds far larger than memory into Ebitengine games.

WORLD is a manifest, a pack's folder or URL, or a bare heightmap or tile source. Left out, it is the built-in sample.

Examples:

    overland
    overland play world.toml
    overland shot hills.png --spacing 30 --top-down -o map.png
    overland bake world.toml -o pack
    overland traverse --headless --route flight --latency 100ms --profile cpu`

func (*playCommand) Help() string {
	return `Examples:

    overland play
    overland play world.toml --memory 128MiB
    overland play hills.png --spacing 30`
}

func (*bakeCommand) Help() string {
	return `Examples:

    overland bake world.toml -o pack
    overland bake -o island --max-zoom 4`
}

func (*infoCommand) Help() string {
	return `Examples:

    overland info world.toml --at 1200,800
    overland info house.glb --json`
}

func (*shotCommand) Help() string {
	return `Examples:

    overland shot -o village.png --eye 25130,75,21800 --look 25420,20,22040
    overland shot world.toml -o map.png --top-down --size 1024x1024`
}

func (*traverseCommand) Help() string {
	return `Examples:

    overland traverse --headless --route teleport --latency 200ms --fail-rate 0.2
    overland traverse pack --route flight --profile cpu --report run.html`
}
