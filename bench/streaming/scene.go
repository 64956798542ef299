package main

import (
	"math"
	"time"

	"github.com/overland-engine/overland/assets"
)

// The work, which is the same for both sides.
const (
	width, height = 640, 360
	fieldOfView   = 36.87
	degreesDown   = 20
	deepestZoom   = 11
	tileSide      = 512
	flightMetres  = 60e3
	// requestsAtOnce is more than either side has use for.
	requestsAtOnce = 64
	// rest lets what one step set going end before the next.
	rest = time.Second
	// Detail is probed at the middles of a grid of so many cells over the picture.
	probeColumns, probeRows = 32, 18
	// patience ends a run that would otherwise hang.
	patience = 2 * time.Minute
)

var (
	// bounds are the data's: west, south, east and north.
	bounds   = [4]float64{11, 47, 12, 48}
	start    = pose{Lon: 11.40, Lat: 47.1763, Altitude: 3970}
	teleport = pose{Lon: 11.875, Lat: 47.0161, Altitude: 5309}
)

// pose is where the eye is. Bearing is in degrees clockwise from north.
type pose struct{ Lon, Lat, Altitude, Bearing float64 }

// flown returns the pose after a share of the flight.
func flown(share float64) pose {
	at := start
	at.Lat += share * flightMetres / assets.EarthRadius * 180 / math.Pi
	return at
}

// turned is the end of the flight, looking back.
func turned() pose {
	at := flown(1)
	at.Bearing = 180
	return at
}

// pixelMetres returns the side on the ground of a source tile's pixel.
func pixelMetres(zoom int) float64 {
	return 2 * math.Pi * assets.EarthRadius * math.Cos(start.Lat*math.Pi/180) / float64(int(tileSide)<<zoom)
}

// plan is what one run is to do.
type plan struct {
	// Server is the address under which heights and hillshade lie.
	Server string
	// Shaders is a folder in which this side's graphics driver keeps compiled shaders between runs.
	Shaders string
	// FlightNanoseconds is the duration of the flight. A time.Duration has no JSON representation.
	FlightNanoseconds int64
	// Watch reads back every frame after a turn and the teleport. That spoils the timings, so it is a
	// run of its own.
	Watch bool
	// Shots, if set, is the folder for screenshots, and Profile the one for Overland's profiles.
	Shots, Profile string
}

// outcome is what a run recorded.
type outcome struct {
	Cold, Turn, Teleport arrival
	// Frames are those of the flight.
	Frames []frame
}

// arrival is the wait for one view. Its moments are in Unix milliseconds.
type arrival struct {
	// Idle is when the side said that the view was whole, and Drawn when its pixels had been read back.
	Began, Idle, Drawn float64
	// Background has the share of each frame's lower two thirds, which is all ground, that showed none.
	Background []float64
	Probes     []probe
	Triangles  int
}

// frame is the main thread's milliseconds for one frame.
type frame struct {
	// Wall and Busy are for one update and the draw, by the clock and in the thread's processor time.
	Wall, Busy float64
	// CatchingUp is the wall time of the other updates, which a fixed tick rate adds to a slow frame.
	CatchingUp float64
}

// probe is the detail at one point of the picture, in metres. It is zero where there is no ground.
type probe struct {
	// Texel is the side of the imagery's pixels there, and Spacing that of the grid that was meshed.
	Distance, Texel, Spacing float64
}

func unixMilliseconds() float64 { return float64(time.Now().UnixMicro()) / 1000 }
