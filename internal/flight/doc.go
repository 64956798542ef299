// Package flight carries the priority of a load in its context, and has a semaphore, [Turns], that
// admits the highest priority first.
package flight
