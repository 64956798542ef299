// Package browse is what overland play does with a world that has no terrain: it shows it from above,
// to be panned, zoomed and turned.
package browse
