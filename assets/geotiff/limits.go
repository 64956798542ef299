package geotiff

// What a file may declare. Each is checked before anything is allocated.
const (
	// MaxSide is the most pixels along an image, a strip or a tile.
	MaxSide = 1 << 20
	// MaxBands is the most samples in a pixel.
	MaxBands = 64
	// MaxBlockRowBytes is the size of the largest compressed strip, or row of tiles, once decoded.
	MaxBlockRowBytes = 512 << 20
	// MaxBlocks is the most strips or tiles, and the most values in any tag.
	MaxBlocks = 1 << 22

	maxTags        = 4096
	maxDirectories = 64
)
