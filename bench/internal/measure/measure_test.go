package measure_test

import (
	"errors"
	"testing"

	"github.com/overland-engine/overland/bench/internal/measure"
)

func TestSidesAlternateAndGiveTheirMedians(t *testing.T) {
	order := ""
	side := func(name string, values ...float64) measure.Side {
		return func() (measure.Figures, error) {
			value := values[0]
			order, values = order+name, values[1:]
			return measure.Figures{"ms": value}, nil
		}
	}
	medians, err := measure.Alternate(3, side("a", 9, 1, 2), side("b", 4, 100, 5))
	if err != nil || order != "ababab" || medians[0]["ms"] != 2 || medians[1]["ms"] != 5 {
		t.Errorf("ran %s, and got %v, %v", order, medians, err)
	}
}

func TestASideThatFailsEndsTheComparison(t *testing.T) {
	failure := errors.New("no peer")
	if _, err := measure.Alternate(3, func() (measure.Figures, error) { return nil, failure }); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}
