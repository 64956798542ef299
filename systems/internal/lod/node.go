package lod

import (
	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/terrain"
	"github.com/overland-engine/overland/caches"
)

// Node is one selected node of the quadtree.
type Node struct {
	Key                         caches.TileKey
	Priority                    float32
	RequiresChunk, RequiresTile bool

	// outside is true for a node beyond the world's data, which only fills its slot among its siblings.
	outside bool
	// resolved is true once the Store has been read for the node. Until then it has its parent's data.
	resolved bool
	// needsLayer is true if the node's tile counts against Limits.TileCount.
	needsLayer bool
	// visible is true if a camera sees the node, and visiblyRefined if a Visible query refined it.
	visible, visiblyRefined bool
	// hasDetail is true if a descendant has its own chunk or tile.
	hasDetail bool

	// firstChild is 0 for a leaf. previousIndex is the node's index in the last selection, or -1.
	firstChild, previousIndex int32
	// mark is set by the draw list.
	mark uint32
	// chunkBytes is what the node's chunk counts against Limits.ChunkBytes.
	chunkBytes int32

	// chunk and layer are the best that are resident: the node's own or the nearest ancestor's.
	layer    int32
	layerKey caches.TileKey
	chunk    *terrain.Chunk
	// box is as exact as chunk is. The true ground may be up to errorBound above or below it.
	box        assets.Box
	errorBound float64
}

func (n *Node) hasOwnChunk() bool { return n.chunk != nil && n.chunk.Key == n.Key }

func (n *Node) getPaddedBox() assets.Box {
	box := n.box
	box.Min[1] -= n.errorBound
	box.Max[1] += n.errorBound
	return box
}
