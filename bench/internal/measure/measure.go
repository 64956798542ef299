// Package measure runs the sides of a comparison in turn, and prints their medians as Markdown.
package measure

import (
	"fmt"
	"slices"
	"strings"
)

// Figures are what one run of a side measured, by name.
type Figures map[string]float64

// Side runs one side of a comparison once.
type Side func() (Figures, error)

// Alternate runs the sides in turn, so that a noisy spell falls on all of them, and returns the
// median of each figure for each side.
func Alternate(repeats int, sides ...Side) ([]Figures, error) {
	runs := make([]map[string][]float64, len(sides))
	for i := range runs {
		runs[i] = map[string][]float64{}
	}
	for range repeats {
		for i, side := range sides {
			figures, err := side()
			if err != nil {
				return nil, err
			}
			for name, value := range figures {
				runs[i][name] = append(runs[i][name], value)
			}
		}
	}
	medians := make([]Figures, len(sides))
	for i := range medians {
		medians[i] = Figures{}
		for name, values := range runs[i] {
			medians[i][name] = Median(values)
		}
	}
	return medians, nil
}

// Median returns the middle one of the values, or the mean of the middle two.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Table starts a table under a heading.
func Table(heading string, columns ...string) {
	fmt.Printf("\n### %s\n\n| %s |\n|%s\n", heading, strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

// Row prints a row of the table. A float64 is given to three significant digits.
func Row(cells ...any) {
	for _, cell := range cells {
		if number, ok := cell.(float64); ok {
			cell = Rounded(number)
		}
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}

// Rounded gives a number to three significant digits, or whole.
func Rounded(number float64) string {
	if number >= 100 {
		return fmt.Sprintf("%.0f", number)
	}
	return fmt.Sprintf("%.3g", number)
}

// Lead says how many times less ours is than theirs.
func Lead(ours, theirs float64) string { return fmt.Sprintf("%.2f×", theirs/ours) }
