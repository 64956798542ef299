package main

import (
	"fmt"
	"image"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize"
)

// byteSize is a flag such as 256MiB.
type byteSize int64

func (b *byteSize) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	if err != nil || bytes == 0 || bytes > 1<<50 {
		return fmt.Errorf("%q is not a size such as 256MiB", text)
	}
	*b = byteSize(bytes)
	return nil
}

const largestPicture = 8192

// size is a --size flag. Its form says what it is the size of: WxH is a picture, and one number is a
// heightmap's width in metres, as in a manifest.
type size struct {
	picture image.Point
	metres  *float64
}

func (s *size) UnmarshalText(text []byte) error {
	width, height, isPicture := strings.Cut(strings.ToLower(string(text)), "x")
	if metres, err := strconv.ParseFloat(width, 64); !isPicture && err == nil {
		s.metres = &metres
		return nil
	}
	s.picture.X, _ = strconv.Atoi(width) // a failure leaves a value that is out of range
	s.picture.Y, _ = strconv.Atoi(height)
	if min(s.picture.X, s.picture.Y) < 1 || max(s.picture.X, s.picture.Y) > largestPicture {
		return fmt.Errorf("%q is neither a number of metres nor a picture such as 1280x720, of at most %d pixels a side", text, largestPicture)
	}
	return nil
}

// readNumbers reads a flag of numbers with commas between. Kong's own reader takes a leading minus
// sign for another flag.
func readNumbers(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("numbers")
	if err != nil {
		return err
	}
	var numbers []float64
	for field := range strings.SplitSeq(token.String(), ",") {
		number, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil {
			return fmt.Errorf("%q is not a number", field)
		}
		numbers = append(numbers, number)
	}
	target.Set(reflect.ValueOf(numbers))
	return nil
}

// checkPoint checks a flag of numbers with commas between, such as X,Y,Z, if it was given.
func checkPoint(flag, form string, numbers []float64) error {
	valid := len(numbers) == strings.Count(form, ",")+1
	for _, n := range numbers {
		valid = valid && math.Abs(n) < 1e12
	}
	if numbers != nil && !valid {
		return fmt.Errorf("--%s takes %s", flag, form)
	}
	return nil
}
