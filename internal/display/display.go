// Package display finds a display to draw on, or starts Xvfb where there is none.
package display

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// InstallCommand installs what drawing without a display needs, on Debian and Ubuntu.
const InstallCommand = "sudo apt-get install xvfb xauth libgl1 libgl1-mesa-dri libglx-mesa0 " +
	"libxrandr2 libxcursor1 libxinerama1 libxi6 libxxf86vm1"

// ErrNoXvfb is returned by [Ensure] if there is neither a display nor Xvfb.
var ErrNoXvfb = errors.New("there is no display, and Xvfb is not installed; install Xvfb with: " + InstallCommand)

// Present reports whether a window can be opened.
func Present() bool {
	switch runtime.GOOS {
	case "windows", "darwin", "js":
		return true
	}
	return os.Getenv("DISPLAY") != ""
}

// Ensure starts Xvfb and points DISPLAY at it, unless a display is present.
func Ensure() (stop func(), err error) {
	if Present() {
		return func() {}, nil
	}
	if _, err := exec.LookPath("Xvfb"); err != nil {
		return nil, ErrNoXvfb
	}
	// Xvfb picks a free display, and writes its number once it is ready. It must not reset, since
	// Ebitengine connects more than once.
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset")
	var complaints strings.Builder
	server.Stderr, server.SysProcAttr = &complaints, endWithParent()
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start Xvfb: %w", err)
	}
	stop = func() {
		// An interrupt lets it remove its socket. Either call fails only if it has gone already.
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	}
	number, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		stop()
		return nil, fmt.Errorf("cannot start Xvfb: %s", strings.Join(strings.Fields(complaints.String()), " "))
	}
	return stop, os.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
}
