package display

import "syscall"

// endWithParent keeps Xvfb from outliving a crash. Its own process group keeps Ctrl-C from reaching
// it first, which would make Xlib end this process before a profile is written.
func endWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM, Setpgid: true}
}
