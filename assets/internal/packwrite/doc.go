// Package packwrite writes a pack into a folder, whole or not at all.
//
// A [Writer] adds files, which are named by their content and so disturb no pack that is already
// there. [Writer.Publish] then replaces the header in one step, and [Writer.Prune] removes what the
// new header does not lead to.
package packwrite
