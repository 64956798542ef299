package main

import (
	"fmt"
	"os"

	"github.com/overland-engine/overland/assets"
)

// checkOutputs returns an error if one of outputPaths is a file that world is read from, or is the file
// at routePath. Paths that are empty or do not exist are ignored.
func checkOutputs(world *assets.World, routePath string, outputPaths ...string) error {
	routeInfo, _ := os.Stat(routePath) // os.SameFile is false for nil.
	for _, path := range outputPaths {
		info, err := os.Stat(path)
		if err == nil && (os.SameFile(info, routeInfo) || world.IsInput != nil && world.IsInput(path)) {
			return fmt.Errorf("%s: the output would overwrite an input of this command; choose another output path", path)
		}
	}
	return nil
}
