//go:build !linux

package pgserver

import "syscall"

func stopWithParent(*syscall.SysProcAttr) {}
