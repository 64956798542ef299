// Package wmo reads a world map object: a root file ([ReadRoot]) and its group files ([ReadGroup]),
// which a [Builder] makes into the parts of a model.
//
// The files have z up. Everything here has y up: a stored (x, y, z) becomes (y, z, x), which keeps
// the winding and lets a map's stored angles serve as pitch, yaw and roll.
package wmo
