package pack_test

import (
	"fmt"

	"github.com/overland-engine/overland/assets/pack"
)

func ExampleFolderAddress() {
	fmt.Println(pack.FolderAddress("https://cdn.example/island/overland.pack?key=abc"))
	fmt.Println(pack.FolderAddress("https://cdn.example/overland.packs/island/"))
	// Output:
	// https://cdn.example/island?key=abc
	// https://cdn.example/overland.packs/island/
}
