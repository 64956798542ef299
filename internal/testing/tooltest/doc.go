// Package tooltest lets a test depend on what a machine may lack: an installed program, or real data.
package tooltest
