package main

import (
	"image/color"
	"math"
)

// The land is a tile map, with tiles of this many pixels.
const tileShift, tileSide = 4, 1 << 4

// With this seed the hero, at the origin, starts on open ground.
const seed = 1261

type ground int

const (
	water ground = iota
	sand
	grass
	forest
	rock
)

func groundAt(column, row int) ground {
	height := 0.4*noise(column, row, 10) + 0.3*noise(column, row, 7) + 0.3*noise(column, row, 3)
	switch {
	case height < 0.38:
		return water
	case height < 0.42:
		return sand
	case height > 0.7:
		return rock
	case height > 0.52 && random(row, column) < 4*(height-0.52):
		return forest
	}
	return grass
}

// colourAt is all that Overland needs to draw the world at any zoom.
func colourAt(x, y int) color.NRGBA {
	kind := groundAt(x>>tileShift, y>>tileShift)
	if across, down := x&(tileSide-1)-8, y&(tileSide-1)-8; kind == forest && across*across+down*down > 52 {
		kind = grass // around a tree
	}
	c := [...]color.NRGBA{water: {52, 104, 180, 255}, sand: {218, 200, 140, 255}, grass: {104, 168, 80, 255}, forest: {36, 100, 56, 255}, rock: {132, 128, 136, 255}}[kind]
	if random(x>>1, y) < 0.06 {
		c.R, c.G, c.B = c.R+16, c.G+16, c.B+16
	}
	return c
}

// noise runs smoothly from 0 to 1 between random values that are 2^shift apart.
func noise(x, y, shift int) float64 {
	side := 1 << shift
	u, v := float64(x&(side-1))/float64(side), float64(y&(side-1))/float64(side)
	x, y = x>>shift+shift<<20, y>>shift+seed
	return (random(x, y)*(1-u)+random(x+1, y)*u)*(1-v) + (random(x, y+1)*(1-u)+random(x+1, y+1)*u)*v
}

func random(x, y int) float64 {
	hash := uint32(x)*0x9e3779b1 ^ uint32(y)*0x85ebca77
	hash = (hash ^ hash>>15) * 0x2c1b3c6d
	return float64(hash^hash>>13) / math.MaxUint32
}

func tileOf(position float64) int { return int(math.Floor(position)) >> tileShift }
