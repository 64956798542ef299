//go:build !linux

package display

import "syscall"

func endWithParent() *syscall.SysProcAttr { return nil }
