package wow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/internal/progress"
	"github.com/overland-engine/overland/assets/wow/internal/adt"
	"github.com/overland-engine/overland/assets/wow/internal/chunked"
	"github.com/overland-engine/overland/assets/wow/internal/client"
)

// ErrLaterVersion is wrapped by the error for a file of a later version of the game.
var ErrLaterVersion = chunked.ErrLaterVersion

// Options say which map to open.
type Options struct {
	// Data lists folders and MPQ archives, strongest first. A folder gives its loose files, and then
	// its archives in patch order.
	Data []string
	// Map is the name of a folder in World\Maps, such as Azeroth.
	Map string
	// CacheDir is a folder for this map alone, in which a summary of each tile is kept once it has
	// been made. If it is empty, they are made again in each run.
	CacheDir string
	// Notify receives one line on all that is missing, and one on each of the first few files that
	// cannot be read. It is called only before [Open] returns, and nil discards them.
	Notify func(message string)
	// Progress follows the opening. It is never called concurrently, and may be nil.
	Progress func(done, total int)
}

// Map is an open map.
type Map struct {
	// World streams the map. Its counts are of WMOs, and leave the liquids out. Close it when it is
	// no longer streamed.
	World *assets.World
	// Buildings has the box of each WMO placement.
	Buildings []assets.Box
}

// Open opens a map, reading only a little of each tile. An error is one line that names the file at fault.
func Open(ctx context.Context, options Options) (*Map, error) {
	if len(options.Data) == 0 || options.Map == "" {
		return nil, errors.New("a World of Warcraft map needs a map name and the directory of the game's data")
	}
	files, err := client.Open(options.Data...)
	if err != nil {
		return nil, err
	}
	m, err := openMap(ctx, files, options)
	if err != nil {
		_ = files.Close()
		return nil, err
	}
	m.World.OnClose = files.Close
	return m, nil
}

func openMap(ctx context.Context, files *client.Files, options Options) (*Map, error) {
	stem := fmt.Sprintf(`World\Maps\%s\%[1]s`, options.Map)
	table, err := client.Read(ctx, files, stem+".wdt", func(file *client.File) (*adt.Map, error) { return adt.ReadMap(file.SectionReader) })
	if errors.Is(err, assets.ErrAbsent) {
		return nil, fmt.Errorf(`%s: there is no %s.wdt; give the folder that holds the MPQ archives or World, and the name of a folder in World\Maps`,
			strings.Join(options.Data, ", "), stem)
	}
	if err != nil {
		return nil, err
	}
	o, span := opening{land: newLand(files, stem, table, options.CacheDir)}, progress.New(options.Progress)
	if table.Global != nil {
		o.roster.add(*table.Global)
	} else if err := o.surveyTiles(ctx, span.Part(0, 0.8)); err != nil {
		return nil, err
	}
	if err := o.inspectModels(ctx, span.Part(0.8, 1)); err != nil {
		return nil, err
	}
	span.Finish()
	m, err := o.describe(ctx, options.Map)
	if err != nil {
		return nil, err
	}
	var messages []string
	for _, line := range o.gaps.summary() {
		messages = append(messages, options.Map+": "+line)
	}
	faults := o.gaps.faults()
	for _, message := range slices.Concat(messages, faults) {
		m.World.ReadErrors = append(m.World.ReadErrors, errors.New(message))
	}
	if options.Notify != nil {
		for _, message := range slices.Concat(messages, o.notes, faults) {
			options.Notify(message)
		}
	}
	return m, nil
}
