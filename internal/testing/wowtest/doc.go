// Package wowtest writes World of Warcraft 3.3.5a files for tests. It shares no code with the readers.
package wowtest
