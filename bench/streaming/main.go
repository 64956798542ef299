// Command streaming flies Overland and MapLibre GL JS over the same real terrain, from the same slow
// server, and prints how long each takes for a frame and for a sharp view.
package main

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"time"

	"github.com/alecthomas/kong"

	"github.com/overland-engine/overland/bench/internal/measure"
	"github.com/overland-engine/overland/internal/display"
)

type command struct {
	Repeats int           `default:"3" help:"Timed runs of each side."`
	Only    string        `enum:"both,overland,maplibre" default:"both" help:"The side to run: ${enum}."`
	Flight  time.Duration `default:"20s" help:"How long the flight takes. 0 jumps to its end."`
	Watch   bool          `default:"true" negatable:"" help:"Run each side once more, to count frames that show background."`
	Shots   string        `type:"existingdir" help:"A folder for screenshots."`
	Profile string        `type:"existingdir" help:"A folder for Overland's CPU profiles."`
	Play    string        `hidden:""`
}

type side struct {
	name string
	run  func(context.Context, plan, *x509.Certificate) (outcome, error)
}

func namesOf(sides []side) (names []string) {
	for _, s := range sides {
		names = append(names, s.name)
	}
	return names
}

// missing is why the comparison cannot be made here, which is not a failure.
type missing struct{ error }

func main() {
	var c command
	parsed := kong.Parse(&c)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	err := c.run(ctx)
	if _, skip := errors.AsType[missing](err); skip {
		fmt.Printf("\nStreaming beside MapLibre is skipped: %v\n", err)
		return
	}
	parsed.FatalIfErrorf(err)
}

func (c *command) Validate() error {
	if c.Repeats < 1 {
		return errors.New("--repeats must be at least 1")
	}
	return nil
}

func (c *command) run(ctx context.Context) error {
	if c.Play != "" {
		return play(ctx, c.Play)
	}
	data := filepath.Join(os.Getenv("OVERLAND_DATA"), "elevation", "innsbruck-terrain-rgb")
	if _, err := os.Stat(data); err != nil {
		return missing{errors.New("OVERLAND_DATA does not name a folder with elevation/innsbruck-terrain-rgb")}
	}
	var sides []side
	var scripts string
	if c.Only != "maplibre" {
		stop, err := display.Ensure()
		if err != nil {
			return missing{err}
		}
		defer stop()
		sides = append(sides, side{"Overland", runOverland})
	}
	if c.Only != "overland" {
		_, err := exec.LookPath("chromium")
		if err == nil {
			scripts, err = installMapLibre(ctx)
		}
		if err != nil {
			return missing{fmt.Errorf("%w; it needs chromium and npm, or --only overland", err)}
		}
		sides = append(sides, side{"MapLibre " + mapLibreVersion, runMapLibre})
	}
	files, err := readPyramids(os.DirFS(data))
	if err != nil {
		return err
	}
	s := serve(files, scripts)
	defer s.Close()
	return c.compare(ctx, sides, s)
}

func (c *command) compare(ctx context.Context, sides []side, s *server) error {
	shaders, err := os.MkdirTemp("", "overland-shaders")
	if err != nil {
		return err
	}
	defer os.RemoveAll(shaders)
	run := func(which side, p plan) (outcome, error) {
		ctx, cancel := context.WithTimeout(ctx, patience+time.Duration(p.FlightNanoseconds))
		defer cancel()
		p.Server, p.Shaders = s.URL, filepath.Join(shaders, which.name)
		return which.run(ctx, p, s.Certificate())
	}
	timed, watched := make([]outcome, len(sides)), make([]outcome, len(sides))
	var runs []measure.Side
	for i, which := range sides {
		runs = append(runs, func() (_ measure.Figures, err error) {
			timed[i], err = run(which, plan{FlightNanoseconds: c.Flight.Nanoseconds(), Shots: c.Shots, Profile: c.Profile})
			return figuresOf(&timed[i], s), err
		})
	}
	figures, err := measure.Alternate(c.Repeats, runs...)
	if err != nil {
		return err
	}
	printFigures(sides, figures)
	for i := 0; c.Watch && i < len(sides); i++ {
		if watched[i], err = run(sides[i], plan{Watch: true}); err != nil {
			return err
		}
	}
	printPictures(sides, timed, watched)
	return nil
}
