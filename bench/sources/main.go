// Command sources times each kind of tile source, small and large, from opening it to a sharp view.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/overland-engine/overland/bench/internal/measure"
	"github.com/overland-engine/overland/bench/internal/slow"
)

type command struct {
	Repeats int `default:"3" help:"Runs of each source."`
}

func main() {
	var c command
	kong.Parse(&c).FatalIfErrorf(c.run(context.Background()))
}

func (c *command) run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "overland-sources")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	handler := &slow.Handler{Handler: http.FileServer(http.Dir(dir))}
	server := httptest.NewServer(handler)
	defer server.Close()

	measure.Table("Tile sources", "Source", "Tiles", "Opening, ms", "To a sharp view, ms", "Requests", "MB")
	for _, size := range []struct {
		name    string
		deepest int
		planet  bool
	}{{"small", 11, false}, {"large", 13, true}} {
		files := pyramid(size.deepest, size.planet)
		local, remote := filepath.Join(dir, size.name), server.URL+"/"+size.name+"/"
		sources := []source{
			{name: "Folder", path: filepath.Join(local, folderName)},
			{name: "MBTiles", path: filepath.Join(local, mbtilesName)},
			{name: "PMTiles", path: filepath.Join(local, pmtilesName)},
			{name: "PMTiles by URL", path: remote + pmtilesName},
			{name: "URL template, bounds and zoom stated", path: remote + folderName + "/{z}/{x}/{y}.png", deepest: &size.deepest},
			{name: "URL template, nothing stated", path: remote + folderName + "/{z}/{x}/{y}.png"},
		}
		if err := write(ctx, files, local); errors.Is(err, exec.ErrNotFound) {
			fmt.Fprintln(os.Stderr, "PMTiles are skipped:", err)
			sources = slices.DeleteFunc(sources, func(s source) bool { return strings.HasSuffix(s.path, pmtilesName) })
		} else if err != nil {
			return err
		}
		var sides []measure.Side
		for _, s := range sources {
			sides = append(sides, func() (measure.Figures, error) {
				began := time.Now()
				opened, sharp, err := s.stream(ctx, dir)
				time.Sleep(slow.Latency) // for the requests that are still being answered
				requests, megabytes := handler.Traffic(began, sharp)
				since := func(moment time.Time) float64 { return moment.Sub(began).Seconds() * 1000 }
				return measure.Figures{"opened": since(opened), "sharp": since(sharp), "requests": requests, "MB": megabytes}, err
			})
		}
		figures, err := measure.Alternate(max(c.Repeats, 1), sides...)
		if err != nil {
			return err
		}
		for i, f := range figures {
			measure.Row(sources[i].name, len(files), f["opened"], f["sharp"], f["requests"], f["MB"])
		}
	}
	return nil
}
