package components

// Lens says how a viewer sees.
type Lens uint8

// The lenses.
const (
	// Perspective looks along the viewer's transform.
	Perspective Lens = iota
	// TopDown looks straight down, with no perspective. At yaw 0, north is up.
	TopDown
	// NoCamera draws nothing. It keeps exact ground and all placements within its Distance, for a
	// server's player or the far end of a teleport.
	NoCamera
)

// Viewer makes the world stream in around its entity's [Transform]. The zero value is a perspective
// camera with the right defaults.
type Viewer struct {
	Lens Lens
	// Width and Height are the size of the picture in pixels; zero means 1280×720. More pixels load
	// more detail.
	Width, Height int
	// FieldOfView is the vertical angle of a perspective lens, in degrees. Zero means 60.
	FieldOfView float64
	// MetresPerPixel is the scale of a top-down lens. Zero fits the whole world.
	MetresPerPixel float64
	// Distance is how far the viewer sees, in metres. Zero suits a camera to the world's size, and
	// means 200 with no camera.
	Distance float64
	// Priority weighs the viewer against the others when loads or memory are scarce. Zero means 1.
	Priority float32
}
