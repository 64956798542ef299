package manifest

import "iter"

// Manifest names a world's sources. A section that is left out is nil.
type Manifest struct {
	Name string `toml:"name"`
	// Latitude is where a world of tiles has true metres, in degrees.
	Latitude   *float64    `toml:"latitude"`
	Terrain    *Terrain    `toml:"terrain"`
	Imagery    *Imagery    `toml:"imagery"`
	Water      *Water      `toml:"water"`
	Placements *Placements `toml:"placements"`
	Start      *Start      `toml:"start"`
	WoW        *WoW        `toml:"wow"`
}

// Sources yields each source, to be read or changed, with the name of its section.
func (m *Manifest) Sources() iter.Seq2[string, *string] {
	return func(yield func(string, *string) bool) {
		for i := 0; m.Terrain != nil && i < len(m.Terrain.Source); i++ {
			if !yield("terrain", &m.Terrain.Source[i]) {
				return
			}
		}
		if m.Imagery != nil && !yield("imagery", &m.Imagery.Source) {
			return
		}
		for i := 0; m.WoW != nil && i < len(m.WoW.Data); i++ {
			if !yield("wow", &m.WoW.Data[i]) {
				return
			}
		}
		if m.Placements != nil {
			yield("placements", &m.Placements.Source)
		}
	}
}

// Terrain names a heightmap and gives its units, or names tiles. A key that is left out is nil. Most
// keys are also the command's flags, for a bare heightmap or source of tiles.
type Terrain struct {
	Source          Files     `toml:"source" kong:"-"`
	Attribution     string    `toml:"attribution" kong:"-"`
	Spacing         *float64  `toml:"spacing" placeholder:"METRES" help:"Metres between a bare heightmap's samples."`
	Size            *float64  `toml:"size" placeholder:"METRES" help:"Metres from a bare heightmap's west edge to its east edge, in place of --spacing."`
	Scale           *float64  `toml:"scale" placeholder:"METRES" help:"Metres for each unit of a stored height."`
	Offset          *float64  `toml:"offset" placeholder:"METRES" help:"The height that a stored 0 stands for."`
	HeightRange     []float64 `toml:"height_range" placeholder:"LOW,HIGH" help:"The heights that black and white stand for, in place of --scale and --offset."`
	NoData          *float64  `toml:"nodata" name:"nodata" placeholder:"VALUE" help:"The stored value that marks a sample with no ground."`
	Flip            bool      `toml:"flip" help:"The heightmap's rows run from the south."`
	Width           *int      `toml:"width" placeholder:"SAMPLES" help:"Samples in each row of a RAW heightmap that is not square."`
	ByteOrder       string    `toml:"byte_order" placeholder:"little|big" help:"The byte order of a RAW heightmap. Left out, it is detected from the samples."`
	TileOverlap     *int      `toml:"tile_overlap" placeholder:"SAMPLES" help:"Columns and rows that adjacent files of a tiled heightmap share. Left out, it is detected from the samples."`
	Encoding        string    `toml:"encoding" placeholder:"NAME" help:"How bare tiles store heights: terrarium, terrain-rgb, gsi or custom. Left out, it is detected from the metadata or the pixels."`
	EncodingFactors []float64 `toml:"encoding_factors" placeholder:"R,G,B,SHIFT" help:"The custom encoding: height = red×R + green×G + blue×B − SHIFT."`
	Scheme          string    `toml:"scheme" placeholder:"xyz|tms" help:"Whether the rows of a tiled heightmap, or of a directory or URL of tiles, count from the north or the south."`
	Bounds          []float64 `toml:"bounds" placeholder:"W,S,E,N" help:"The part of bare tiles to use, in degrees."`
	MaxZoom         *int      `toml:"max_zoom" kong:"-"`
}

// Files is one source, or a list of them. A manifest may write one without brackets.
type Files []string

// UnmarshalText takes a source that is not in a list.
func (f *Files) UnmarshalText(text []byte) error {
	*f = Files{string(text)}
	return nil
}

// Imagery names the colour of the ground.
type Imagery struct {
	Source string `toml:"source"`
	// Attribution is shown on screen.
	Attribution string `toml:"attribution"`
	// PixelSize is the metres that a pixel covers, in a world with no terrain.
	PixelSize *float64 `toml:"pixel_size"`
	// Filter is "nearest" for pixel art, in a world with no terrain. Left out, it is "linear".
	Filter  string    `toml:"filter"`
	Scheme  string    `toml:"scheme"`
	Bounds  []float64 `toml:"bounds"`
	MaxZoom *int      `toml:"max_zoom"`
}

// PixelArt reports whether there is imagery that is to be drawn unfiltered.
func (i *Imagery) PixelArt() bool { return i != nil && i.Filter == "nearest" }

// Water covers the ground below a level.
type Water struct {
	Level float64 `toml:"level"`
}

// Placements names a table of models to place.
type Placements struct {
	Source string `toml:"source"`
}

// WoW names a World of Warcraft 3.3.5a map, which takes the place of terrain, imagery and placements.
type WoW struct {
	// Data is folders of loose files or of MPQ archives, or single archives, strongest first.
	Data Files  `toml:"data"`
	Map  string `toml:"map"`
}

// Start says where a player begins.
type Start struct {
	// At is x and z, or nil.
	At []float64 `toml:"at"`
	// LonLat is a longitude and latitude in place of At, or nil.
	LonLat []float64 `toml:"lonlat"`
	// Yaw is in degrees anticlockwise from north.
	Yaw *float64 `toml:"yaw"`
}
