// Command overland plays, bakes, describes, photographs and measures streamed worlds.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"reflect"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/term"
)

const (
	exitFailure   = 1
	exitWrongCall = 2
)

type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Play     playCommand     `cmd:"" default:"withargs" help:"Walk and fly in a world."`
	Bake     bakeCommand     `cmd:"" help:"Write a world as a pack."`
	Info     infoCommand     `cmd:"" help:"Describe a world or a model file."`
	Shot     shotCommand     `cmd:"" help:"Save a picture of a world once it is sharp."`
	Traverse traverseCommand `cmd:"" help:"Move a viewer along a route, and report."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, arguments []string, stdout, stderr io.Writer) int {
	c := &console{out: stdout, messages: stderr}
	if file, isFile := stderr.(*os.File); isFile {
		c.isTerminal = term.IsTerminal(int(file.Fd()))
	}
	call, err := newParser(ctx, c).Parse(arguments)
	if err != nil {
		c.say(fmt.Sprintf("%v (see overland --help)", err))
		return exitWrongCall
	}
	if err = call.Run(); err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if err.Error() != errReported.Error() {
		c.say(strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	return exitFailure
}

func newParser(ctx context.Context, c *console) *kong.Kong {
	return kong.Must(new(commands), kong.Name("overland"), kong.Description(description), kong.Writers(c.out, c.messages),
		kong.Vars{"version": version()},
		kong.IgnoreFields(`\.Size$`), // the terrain's, for which worldFlags.Sizes stands
		kong.TypeMapper(reflect.TypeFor[[]float64](), kong.MapperFunc(readNumbers)),
		kong.WithHyphenPrefixedParameters(true), kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(c))
}
