// Package tiletest gives tests generated tile pyramids, in memory, on disk or on a loopback server.
package tiletest
