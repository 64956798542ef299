// Package decimal rounds numbers as a person would write them.
package decimal
