// Command overland-web builds the game as a web page, and serves it or writes it to a folder.
package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize"

	"github.com/overland-engine/overland/assets/pack"
)

const (
	exitFailure   = 1
	exitWrongCall = 2
)

const description = `Builds Overland's game as a web page, and serves the page on loopback. Run the command in a checkout.

The page plays the sample, or with ?pack=URL the pack at that address.

Examples:

    go run ./cmd/overland-web
    go run ./cmd/overland-web --pack my-pack
    go run ./cmd/overland-web -o site`

type command struct {
	Output string `short:"o" xor:"serving" placeholder:"DIR" help:"Write the page to a folder, for any static host, and do not serve it."`
	Pack   string `xor:"serving" placeholder:"DIR" help:"Serve a pack folder too."`
	Port   uint16 `default:"8080" help:"The port to serve on. 0 picks a free one."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, arguments []string, stdout, stderr io.Writer) int {
	say := func(message string) { fmt.Fprintln(stderr, "overland-web:", message) }
	var c command
	_, err := kong.Must(&c, kong.Name("overland-web"), kong.Description(description), kong.Writers(stdout, stderr)).Parse(arguments)
	if err != nil {
		say(fmt.Sprintf("%v (see overland-web --help)", err))
		return exitWrongCall
	}
	if c.Output != "" {
		err = buildAloud(ctx, c.Output, say)
	} else {
		err = c.buildAndServe(ctx, stdout, say)
	}
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		say("interrupted")
	default:
		say(err.Error())
	}
	return exitFailure
}

func buildAloud(ctx context.Context, dir string, say func(string)) error {
	say("building the page")
	size, err := build(ctx, dir)
	if err == nil {
		say(wasmName + " is " + humanize.Bytes(uint64(size)))
	}
	return err
}

// buildAndServe tries the pack and the port first, as the build is slow.
func (c *command) buildAndServe(ctx context.Context, stdout io.Writer, say func(string)) error {
	query := ""
	if c.Pack != "" {
		if _, err := pack.Open(os.DirFS(c.Pack), c.Pack); err != nil {
			return err
		}
		query = "?pack=" + packPath
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: int(c.Port)})
	if err != nil {
		return fmt.Errorf("%w; choose another --port", err)
	}
	defer listener.Close()
	dir, err := os.MkdirTemp("", "overland-web-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := buildAloud(ctx, dir, say); err != nil {
		return err
	}
	say("open this address; Ctrl-C stops the server")
	fmt.Fprintf(stdout, "http://%s/%s\n", listener.Addr(), query)
	return serve(ctx, listener, routes(dir, c.Pack))
}
