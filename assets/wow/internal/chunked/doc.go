// Package chunked reads the tagged chunks that map and WMO files are made of. Every size is checked
// against the file's own before memory is allocated for it.
package chunked
