// Package keepertest tests sources that implement assets.Keeper. [RecordTrace] records the requests that
// the engine makes for a moving viewer, [Trace.Replay] repeats them under any cache limit, and
// [Trace.CheckLimit] measures the heap that the sources retain.
package keepertest
