// Package filetype identifies files that a reader does not support, so that its error can name the format.
package filetype
