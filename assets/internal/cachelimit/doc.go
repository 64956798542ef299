// Package cachelimit sums the parts of the memory budget that the sources of one world receive, for
// sources that share their caches.
package cachelimit
