package caches_test

import (
	"cmp"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/overland-engine/overland/caches"
)

var anyTile = rapid.Custom(func(t *rapid.T) [3]int {
	zoom := rapid.IntRange(0, caches.MaxZoom).Draw(t, "zoom")
	along := rapid.IntRange(0, 1<<zoom-1)
	return [3]int{zoom, along.Draw(t, "x"), along.Draw(t, "y")}
})

func TestTileKeyReachesItsFamily(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		at := anyTile.Draw(t, "tile")
		key := caches.PackTileKey(at[0], at[1], at[2])
		zoom, x, y := key.Unpack()
		equal(t, "Unpack", [3]int{zoom, x, y}, at)
		equal(t, "String", key.String(), fmt.Sprintf("%d/%d/%d", zoom, x, y))
		equal(t, "Ancestor below the key", key.Ancestor(zoom+1), key)
		for up, above := 0, key; up <= zoom; up, above = up+1, above.Parent() {
			equal(t, "Parent", above, caches.PackTileKey(zoom-up, x>>up, y>>up))
			equal(t, "Ancestor", key.Ancestor(zoom-up), above)
		}
		if zoom < caches.MaxZoom {
			for i, child := range key.Children() {
				equal(t, "child", child, caches.PackTileKey(zoom+1, 2*x+i%2, 2*y+i/2))
			}
		}
	})
}

func TestTileKeysSortByZoomRowAndColumn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := anyTile.Draw(t, "a"), anyTile.Draw(t, "b")
		got := cmp.Compare(caches.PackTileKey(a[0], a[1], a[2]), caches.PackTileKey(b[0], b[1], b[2]))
		equal(t, "order", got, cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[2], b[2]), cmp.Compare(a[1], b[1])))
	})
}

func TestTileKeyAtTheEndsOfTheTree(t *testing.T) {
	var empty caches.TileKey
	equal(t, "root", caches.PackTileKey(0, 0, 0), caches.RootKey)
	equal(t, "root's parent", caches.RootKey.Parent(), empty)
	equal(t, "empty key's zoom", empty.Zoom(), -1)
	equal(t, "empty key's parent", empty.Parent(), empty)
	equal(t, "empty key's name", empty.String(), "empty")
	equal(t, "empty key's children", empty.Children(), [4]caches.TileKey{})
	equal(t, "deepest children", caches.PackTileKey(caches.MaxZoom, 5, 5).Children(), [4]caches.TileKey{})
	for _, at := range [][3]int{{-1, 0, 0}, {31, 0, 0}, {0, 1, 0}, {3, 0, 8}, {3, -1, 0}, {30, 0, -1}} {
		mustPanic(t, fmt.Sprint("packing ", at), func() { caches.PackTileKey(at[0], at[1], at[2]) })
	}
}
