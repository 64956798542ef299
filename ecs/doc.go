// Package ecs adds to arche what a game loop needs. Queries and component maps come from arche's
// generic package, as usual.
//
//   - Run systems in phases, each timed and labelled for pprof: [Schedule].
//   - Order a system relative to another: [Schedule.AddSystemBefore] and [Schedule.AddSystemAfter].
//   - Run them on an arche world that the game already has: [NewScheduleOn].
//   - Add and remove things while a query is open: [Commands].
//   - Tell other systems what happened: [Events].
//   - Refer to a string, slice or pointer from a component: [Table] and [Handle].
//
// A component may hold no pointer, string, slice, map, interface, function or channel: arche moves
// components as raw bytes, unseen by the garbage collector. A [Schedule] panics, naming the field, if
// its world has such a component type registered. It checks in [NewScheduleOn], at the start of each
// Tick and Frame, and after each system and its commands.
//
// Everything here belongs to one goroutine. Misuse by a programmer panics.
package ecs

import arche "github.com/mlange-42/arche/ecs"

// Entity is arche's entity, so that a game imports only one package named ecs.
type Entity = arche.Entity

// World is arche's world.
type World = arche.World

// AddResource makes value the world's one resource of its type. It panics if there is one already.
func AddResource[T any](w *World, value *T) {
	arche.AddResource(w, value)
}

// Resource returns the world's resource of type T, or nil. It searches by type, so look it up once.
func Resource[T any](w *World) *T {
	value, _ := w.Resources().Get(arche.ResourceID[T](w)).(*T)
	return value
}
