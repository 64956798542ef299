// Package progress turns the steps of many stages and goroutines into one count that only rises.
package progress
