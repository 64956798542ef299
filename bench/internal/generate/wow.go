package generate

import (
	"fmt"
	"image"
	"math"

	"github.com/overland-engine/overland/internal/testing/wowtest"
)

// WoWMap is the name of the map in [WoW].
const WoWMap = "Bench"

// WoW returns a folder of loose files: a square of ADTs, each with three blended textures and a WMO.
func WoW(count int) (string, error) {
	return Kept(fmt.Sprint("wow-", count), func(dir string) error {
		const hut = `World\wmo\hut.wmo`
		textures := []string{"grass.blp", "rock.blp", "sand.blp"}
		files := wowtest.Hut([3]float32{-8, -8, 0}, [3]float32{8, 8, 10}, textures[1]).AddTo(wowtest.Files{}, hut)
		for i, name := range textures {
			files[name] = wowtest.Picture(256, 256, func(x, y int) [4]uint8 {
				grain := uint8(30 + 30*fractal{seed: 8}.at(i, x, y))
				return [4]uint8{uint8(50*i) + grain, 90 + grain, uint8(30*i) + grain, 255}
			})
		}
		height := func(x, y float64) float32 { return float32(40*math.Sin(x/37)*math.Cos(y/29) + 3*math.Sin(x/3+y/5)) }
		var places []image.Point
		for i := range count {
			side := int(math.Ceil(math.Sqrt(float64(count))))
			at := image.Pt(28+i%side, 28+i/side)
			x, z := (float32(at.X)+0.5)*wowtest.TileSize, (float32(at.Y)+0.5)*wowtest.TileSize
			placed := wowtest.Placement{Path: hut, ID: i + 1, Position: [3]float32{x, 0, z}, Min: [3]float32{x - 8, 0, z - 8}, Max: [3]float32{x + 8, 10, z + 8}}
			tile := wowtest.Tile{At: at, Height: height, Textures: textures, Placements: []wowtest.Placement{placed}, Chunk: func(column, row int) wowtest.Chunk {
				share := func(phase float64) wowtest.Alpha {
					return func(x, y int) uint8 {
						return uint8(60 + 60*math.Sin(float64(64*column+x)/23+phase)*math.Cos(float64(64*row+y)/31))
					}
				}
				return wowtest.Chunk{Layers: []wowtest.Layer{{}, share(float64(i)).Plain(1), share(2).Plain(2)}}
			}}
			files[wowtest.TileFile(WoWMap, at)], places = tile.Bytes(), append(places, at)
		}
		files[wowtest.MapFile(WoWMap, ".wdt")] = wowtest.WDT(wowtest.BigAlpha, places...)
		files[wowtest.MapFile(WoWMap, ".wdl")] = wowtest.WDL(height, places...)
		return writeAll(dir, files)
	})
}
