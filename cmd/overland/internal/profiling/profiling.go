// Package profiling is the one owner of pkg/profile, which ends the process if it is started twice
// or cannot write its file.
package profiling

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/pprof"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/pkg/profile"
)

var modes = map[string]struct {
	option func(*profile.Profile)
	file   string
}{
	"cpu":   {profile.CPUProfile, "cpu.pprof"},
	"mem":   {profile.MemProfileHeap, "mem.pprof"},
	"alloc": {profile.MemProfileAllocs, "mem.pprof"},
	"block": {profile.BlockProfile, "block.pprof"},
	"mutex": {profile.MutexProfile, "mutex.pprof"},
	"trace": {profile.TraceProfile, "trace.out"},
}

// Profiler writes one profile at a time. The zero value is ready to use.
type Profiler struct {
	running interface{ Stop() }
	path    string
}

// GetPath returns the file to which [Profiler.Start] writes a profile of the given kind.
func GetPath(kind, directory string) string { return filepath.Join(directory, modes[kind].file) }

// Start begins a profile of a kind: cpu, mem, alloc, block, mutex or trace.
func (p *Profiler) Start(kind, dir string) error {
	mode, known := modes[kind]
	switch {
	case !known:
		return fmt.Errorf("there is no profile of kind %q", kind)
	case p.running != nil:
		return errors.New("a profile is being written already")
	}
	p.path = GetPath(kind, dir)
	dir = filepath.Dir(p.path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("cannot write the profile: %w", err)
	}
	if err := os.WriteFile(p.path, nil, 0o666); err != nil {
		return fmt.Errorf("cannot write the profile: %w", err)
	}
	// Its heap and allocation modes sample nothing unless they are given a rate, which sets a mode too.
	p.running = profile.Start(profile.MemProfileRate(profile.DefaultMemProfileRate), mode.option, profile.ProfilePath(dir), profile.NoShutdownHook, profile.Quiet)
	return nil
}

// Stop finishes the profile and returns its path, or "" if there was none.
func (p *Profiler) Stop() string {
	if p.running == nil {
		return ""
	}
	if filepath.Base(p.path) == modes["mem"].file {
		runtime.GC() // a memory profile is as of the last collection
	}
	p.running.Stop()
	p.running = nil
	return p.path
}

// Serve serves live profiles at an address, until the server is closed. With no host it binds loopback.
func Serve(address string) (*http.Server, error) {
	if port := strings.TrimPrefix(address, ":"); !strings.Contains(port, ":") {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot serve pprof: %w", err)
	}
	routes := http.NewServeMux()
	routes.HandleFunc("/debug/pprof/", pprof.Index)
	routes.HandleFunc("/debug/pprof/profile", pprof.Profile)
	routes.HandleFunc("/debug/pprof/symbol", pprof.Symbol)
	routes.HandleFunc("/debug/pprof/trace", pprof.Trace)
	server := &http.Server{Addr: listener.Addr().String(), Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // it returns only when closed
	return server, nil
}
