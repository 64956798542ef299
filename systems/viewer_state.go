package systems

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/components"
	"github.com/overland-engine/overland/ecs"
	"github.com/overland-engine/overland/systems/internal/lod"
)

const (
	// idleTickCount is how long a viewer must be stationary to be idle. Hysteresis and prefetching along
	// its velocity then end, so what it requires depends on its pose alone.
	idleTickCount = 30
	// evaluationIntervalTicks is the longest time between two evaluations of what a moving viewer requires.
	evaluationIntervalTicks = 4
	// These bound how far a viewer may move and turn, in metres and radians, before an earlier evaluation.
	maxDisplacement = 16
	minRotation     = 0.1 * math.Pi / 180
	maxRotation     = 4 * math.Pi / 180
	// maxRelativeDisplacement bounds the displacement as a fraction of the distance to the nearest node that
	// could need refinement, and therefore the error that exceeds Options.TilePixels between evaluations.
	maxRelativeDisplacement = 0.1
)

// Camera is a viewer and its transform with every default filled in. Streaming and drawing use the same one.
type Camera = lod.Camera

// Patch is one square of ground to draw.
type Patch = lod.Patch

// View is what a camera draws in one tick.
type View struct {
	Camera Camera
	// Patches cover all the ground within the camera's distance once, inside the frustum or not. None comes
	// after one that can occlude it.
	Patches []Patch
	// ErrorPixels is the maximum screen-space error of the ground's geometry.
	ErrorPixels float64
}

// ViewerState is a viewer as an [AssetKind] sees it. It is read-only.
type ViewerState struct {
	View
	Entity ecs.Entity
	// Position is that of the viewer's transform. Camera.Eye can be raised above it.
	Position mgl64.Vec3
	// Velocity is smoothed, in metres per tick. A teleport does not affect it.
	Velocity mgl64.Vec3
	// Priority is the viewer's weight, by which a kind should multiply its priorities.
	Priority float32

	source *worldSource
	exists bool
	// viewer and transform are the components in the last tick, and camera is computed from them.
	viewer    components.Viewer
	transform components.Transform
	camera    Camera
	// displacement is the movement in the last tick. steadySpeed and steadyRotation are the smaller of the
	// last two ticks' movements, in metres and radians, so they are 0 after a single jump.
	displacement                mgl64.Vec3
	rotation                    float64
	steadySpeed, steadyRotation float64
	stationaryTickCount         int

	// The requirements that were evaluated at evaluatedPosition, and the terrain that was selected for
	// selectedCamera, are valid within these tolerances.
	evaluatedPosition                        mgl64.Vec3
	selectedCamera                           Camera
	displacementTolerance, rotationTolerance float64
	ticksSinceEvaluation                     int

	// drawListBounds contains the camera positions for which Patches is valid.
	drawListBounds assets.Box
	visibleQuery   lod.Query
	aheadQueries   [len(prefetchTicks)]lod.Query
	aroundQuery    lod.Query
	// progressEntities has the arguments of RequireFor, indexed by kind.
	progressEntities [][]ecs.Entity
	// sourceCells has the required cells of the world's placement source, and placementCells those of them
	// that are active, together with the required cells of the edit layer.
	sourceCells    []NearbyCell
	placementCells []nearbyPlacementCell
}

// HasCamera reports whether the viewer draws, and so requires tiles and textures.
func (v *ViewerState) HasCamera() bool { return v.camera.Lens != components.NoCamera }

func (v *ViewerState) isMoving() bool { return v.stationaryTickCount < idleTickCount }

// viewerChange says which requirements must be evaluated again.
type viewerChange uint8

const (
	unchanged viewerChange = iota
	// rotated affects only the terrain selection, because other assets are required in every direction.
	rotated
	displaced
)

// update reads the viewer's components.
func (v *ViewerState) update(viewer *components.Viewer, transform *components.Transform, isNew, worldChanged bool) viewerChange {
	isReconfigured := isNew || worldChanged || *viewer != v.viewer
	if !isReconfigured && *transform == v.transform {
		if v.stationaryTickCount > idleTickCount {
			return unchanged
		}
		v.stationaryTickCount++
		v.ticksSinceEvaluation++
		v.trackMotion(mgl64.Vec3{}, 0)
		if v.stationaryTickCount == 1 || v.stationaryTickCount == idleTickCount || v.isMoving() && v.ticksSinceEvaluation >= evaluationIntervalTicks {
			return displaced
		}
		return unchanged
	}
	camera := lod.NewCamera(v.source.getInfo(), viewer, *transform)
	if !isNew {
		v.trackMotion(transform.Position.Sub(v.transform.Position), getRotationAngle(&camera, &v.camera))
	}
	v.viewer = *viewer
	v.transform = *transform
	v.camera = camera
	v.Camera = camera
	v.Position = camera.Eye
	v.Priority = float32(cmp.Or(lod.GetPositiveOrZero(float64(viewer.Priority)), 1))
	v.stationaryTickCount = 0
	v.ticksSinceEvaluation++
	switch {
	case isReconfigured, v.ticksSinceEvaluation >= evaluationIntervalTicks, v.Position.Sub(v.evaluatedPosition).Len() > v.displacementTolerance:
		return displaced
	case v.HasCamera() && getRotationAngle(&camera, &v.selectedCamera) > v.rotationTolerance:
		return rotated
	default:
		return unchanged
	}
}

func (v *ViewerState) trackMotion(displacement mgl64.Vec3, rotation float64) {
	steadyDisplacement := displacement
	if v.displacement.LenSqr() < displacement.LenSqr() {
		steadyDisplacement = v.displacement
	}
	v.steadySpeed = steadyDisplacement.Len()
	v.steadyRotation = min(rotation, v.rotation)
	v.displacement = displacement
	v.rotation = rotation
	v.Velocity = v.Velocity.Add(steadyDisplacement.Sub(v.Velocity).Mul(0.25))
	if v.Velocity.LenSqr() < 1e-6 || v.stationaryTickCount == idleTickCount {
		v.Velocity = mgl64.Vec3{}
	}
}

// beginEvaluation records the current camera, and sets tolerances that the current motion takes
// evaluationIntervalTicks to exceed.
func (v *ViewerState) beginEvaluation(change viewerChange) {
	v.selectedCamera = v.camera
	if change == displaced {
		v.evaluatedPosition = v.Position
		v.ticksSinceEvaluation = 0
	}
	v.displacementTolerance, v.rotationTolerance = 0, 0
	if v.steadySpeed == 0 && v.steadyRotation == 0 {
		return
	}
	const toleratedTicks = evaluationIntervalTicks - 0.5
	maxTolerance := min(maxDisplacement, v.camera.Far*maxRelativeDisplacement/2)
	if v.camera.Lens == components.TopDown {
		maxTolerance = float64(v.camera.Height) / v.camera.Focal * maxRelativeDisplacement / 2
	}
	v.displacementTolerance = min(toleratedTicks*v.steadySpeed, maxTolerance)
	v.rotationTolerance = max(minRotation, min(toleratedTicks*v.steadyRotation, maxRotation))
}

// getRotationAngle returns the angle in radians of the rotation from one camera's axes to the other's.
func getRotationAngle(a, b *Camera) float64 {
	// The squared Frobenius norm of the difference is 8 sin²(angle/2), which is exactly 0 for equal axes.
	squaredNorm := a.Right.Sub(b.Right).LenSqr() + a.Up.Sub(b.Up).LenSqr() + a.Forward.Sub(b.Forward).LenSqr()
	return 2 * math.Asin(min(1, math.Sqrt(squaredNorm/8)))
}

func (v *ViewerState) addProgressEntity(kind components.Kind, entity ecs.Entity) {
	for len(v.progressEntities) <= int(kind) {
		v.progressEntities = append(v.progressEntities, nil)
	}
	v.progressEntities[kind] = append(v.progressEntities[kind], entity)
}

func (v *ViewerState) clearProgressEntities(kind components.Kind) {
	if int(kind) < len(v.progressEntities) {
		v.progressEntities[kind] = v.progressEntities[kind][:0]
	}
}
