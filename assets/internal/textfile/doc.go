// Package textfile reads the text files that people write: manifests and tables.
package textfile
