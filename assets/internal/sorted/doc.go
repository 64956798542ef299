// Package sorted groups the items of a sorted slice.
package sorted
