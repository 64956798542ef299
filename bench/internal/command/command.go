// Package command runs programs, and measures their time and memory.
package command

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/overland-engine/overland/bench/internal/measure"
)

// The figures that [Measure] gives. The last two take in the program's children.
const (
	Seconds    = "seconds"
	CPUSeconds = "processor seconds"
	PeakMiB    = "peak MiB"
)

// Overland builds the command into a folder, and returns its path.
func Overland(dir string) (string, error) {
	path := filepath.Join(dir, "overland")
	return path, Run("go", "build", "-o", path, "github.com/overland-engine/overland/cmd/overland")
}

// Run runs a program. Its error has what the program said.
func Run(name string, arguments ...string) error {
	_, _, err := Measure(nil, name, arguments...)
	return err
}

// Measure runs a program with more variables in its environment, and also returns its standard output.
func Measure(environment []string, name string, arguments ...string) (measure.Figures, []byte, error) {
	var output, messages bytes.Buffer
	program := exec.Command(name, arguments...)
	program.Env, program.Stdout, program.Stderr = append(os.Environ(), environment...), &output, &messages
	start := time.Now()
	if err := program.Start(); err != nil {
		return nil, nil, err
	}
	peak := watchMemory(program.Process.Pid)
	err := program.Wait()
	figures := measure.Figures{Seconds: time.Since(start).Seconds(), PeakMiB: float64(peak()) / 1024}
	if err != nil {
		return nil, nil, fmt.Errorf("%v: %w\n%s", program, err, &messages)
	}
	figures[CPUSeconds] = (program.ProcessState.UserTime() + program.ProcessState.SystemTime()).Seconds()
	return figures, output.Bytes(), nil
}
