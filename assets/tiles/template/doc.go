// Package template reads tiles from a server, by a URL with {z}, {x} and {y} in it.
package template
