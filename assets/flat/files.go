package flat

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"io/fs"
	"maps"
	"slices"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/imagefile"
	"github.com/overland-engine/overland/assets/internal/sweep"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/fileerror"
)

// FromFiles returns the world of the PNG, JPEG or WebP files that [Find] finds. They have one size,
// though those of the last column and row may be cut short. Where there is no file, the world is
// transparent. Left out, Options.Bounds is the least that holds them all.
//
// Every coarse pixel is the exact mean of all that it stands for, so the root tile reads every file:
// bake a large grid, which package open does.
func FromFiles(files fs.FS, pattern string, options Options) (*assets.World, error) {
	names, err := Find(files, pattern)
	if err != nil {
		return nil, err
	}
	g := &grid{files: files, names: names, sorted: slices.SortedFunc(maps.Keys(names), func(a, b image.Point) int {
		return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X))
	})}
	size, bounds, err := g.measure()
	if err != nil {
		return nil, err
	}
	if g.chunks, err = newChunks(Chunks{Size: size, Load: g.load}, cmp.Or(options.Bounds, bounds)); err != nil {
		return nil, err
	}
	world, err := g.world(options, g)
	if err == nil {
		g.startOnAChunk(&world.Info)
	}
	return world, err
}

type grid struct {
	*chunks
	files  fs.FS
	names  map[image.Point]string
	sorted []image.Point
}

func (g *grid) load(ctx context.Context, column, row int) (image.Image, error) {
	name := g.names[image.Pt(column, row)]
	data, err := fs.ReadFile(g.files, name)
	if err != nil {
		return nil, fileerror.Name(name, err)
	}
	return assets.Compute(ctx, func() (image.Image, error) {
		decoded, format, err := imagefile.Decode(bytes.NewReader(data), MaxChunkSide*MaxChunkSide)
		if err != nil {
			return nil, fileerror.Name(name, err)
		}
		chunk := image.NewNRGBA(decoded.Bounds())
		for y := range chunk.Rect.Dy() {
			imagefile.ReadRow(rowOf(chunk, chunk.Rect, y), decoded, format, 0, y)
		}
		return chunk, nil
	})
}

// Image looks at no more places than there are files, however far apart they lie.
func (g *grid) Image(ctx context.Context, key caches.TileKey) (*assets.ImageTile, error) {
	return g.imageInTurn(ctx, key, func(ctx context.Context, c *canvas) error {
		under := g.places(c)
		candidates := slices.Values(g.sorted)
		if under.Dx() < len(g.sorted)/under.Dy() {
			candidates = sweep.Points(under)
		}
		return g.fill(ctx, c, func(yield func(image.Point) bool) {
			for place := range candidates {
				if place.In(under) && g.names[place] != "" && !yield(place) {
					return
				}
			}
		})
	})
}

// Keys lists the tiles to bake: the children of every tile that shows any of a chunk, in its gutter
// even. Some are transparent, since in place of an absent one its blurred parent would be drawn.
func (g *grid) Keys(context.Context) ([]caches.TileKey, error) {
	return slices.Sorted(maps.Keys(g.keys())), nil
}

func (g *grid) keys() map[caches.TileKey]bool {
	keys := map[caches.TileKey]bool{caches.RootKey: true}
	for zoom := range g.deepest {
		for _, place := range g.sorted {
			showing := shrunk(g.level(zoom).over(g.rectOf(place)).Inset(-1), assets.TileCells, assets.TileCells)
			for at := range sweep.Points(showing.Intersect(square(image.Point{}, 1<<zoom))) {
				for _, child := range caches.PackTileKey(zoom, at.X, at.Y).Children() {
					keys[child] = true
				}
			}
		}
	}
	return keys
}

// Sweep makes the tiles of a bake from one pass over the files. It goes depth first, so that the
// chunks beside a tile are mostly still kept.
func (g *grid) Sweep(ctx context.Context, keys []caches.TileKey, visit func(caches.TileKey, *assets.ImageTile) error) error {
	area, listed := g.level(g.deepest).over(g.bounds), g.keys()
	var deepest []caches.TileKey
	for stack := []caches.TileKey{caches.RootKey}; len(stack) > 0; {
		key := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if zoom, x, y := key.Unpack(); zoom == g.deepest && square(image.Pt(x, y), assets.TileCells).Overlaps(area) {
			deepest = append(deepest, key)
		} else if children := key.Children(); listed[children[0]] {
			stack = append(stack, children[:]...)
		}
	}
	return sweep.Images(ctx, sweep.Pass[assets.ImageTile]{Zoom: g.deepest, Area: area, Batches: [][]caches.TileKey{deepest}, Load: g.Image, Keys: keys, Visit: visit})
}

func (g *grid) rectOf(place image.Point) image.Rectangle {
	return image.Rectangle{Max: g.Size}.Add(image.Pt(place.X*g.Size.X, place.Y*g.Size.Y))
}

// startOnAChunk moves the start to the nearest chunk, if the middle of the world is empty.
func (g *grid) startOnAChunk(info *assets.Info) {
	metres := info.Size / float64(int(assets.TileCells)<<g.deepest)
	middleOf := func(place image.Point) (x, z float64) {
		r := g.rectOf(place).Intersect(g.bounds)
		return float64(r.Min.X+r.Dx()/2) * metres, float64(r.Min.Y+r.Dy()/2) * metres
	}
	distance := func(place image.Point) float64 {
		x, z := middleOf(place)
		return (x-info.StartX)*(x-info.StartX) + (z-info.StartZ)*(z-info.StartZ)
	}
	middle := g.bounds.Min.Add(g.bounds.Size().Div(2))
	inside := slices.DeleteFunc(slices.Clone(g.sorted), func(place image.Point) bool { return !g.rectOf(place).Overlaps(g.bounds) })
	if len(inside) > 0 && g.names[shrunk(square(middle, 1), g.Size.X, g.Size.Y).Min] == "" {
		info.StartX, info.StartZ = middleOf(slices.MinFunc(inside, func(a, b image.Point) int { return cmp.Compare(distance(a), distance(b)) }))
	}
}
