// Package parallel spreads the work of a bake over every core.
package parallel
