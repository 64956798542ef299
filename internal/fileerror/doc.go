// Package fileerror gives every fault in a file the same form: "name: cause".
package fileerror
