package lod

// The base load priorities of terrain nodes. Each is multiplied by its viewer's priority, and by up to 3
// for the fraction of the viewport that the node fills.
const (
	// RootPriority is that of the first two levels, which load before anything else.
	RootPriority = 1e9
	// floorPriority puts the rest of the floor just after the view.
	floorPriority = 9.5
	// VisiblePriority is that of a visible node at its target LOD.
	VisiblePriority = 10
	// intermediatePriority is that of every third level above the target LOD, so that a teleport refines
	// in a few steps and does not wait for each level in turn.
	intermediatePriority = 4
	// AncestorPriority is that of the other ancestors, which are drawn only when the viewer moves away.
	AncestorPriority = 2.5
	aheadPriority    = 2.5
	aroundPriority   = 0.8
	// siblingPriority is that of nodes outside the frustum, which are required so that their parent need
	// not be drawn.
	siblingPriority = 0.5
)
