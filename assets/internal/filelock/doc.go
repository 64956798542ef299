// Package filelock keeps processes that share a folder out of each other's way.
//
// The system releases a lock when its process dies. Where it has no locks, every lock is granted.
package filelock
