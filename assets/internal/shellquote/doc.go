// Package shellquote quotes the arguments of the commands that error messages suggest.
package shellquote
