// Package retry waits out a source's passing failures, where no engine is there to do it.
package retry
