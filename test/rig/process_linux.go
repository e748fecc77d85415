package rig

import "syscall"

// dieWithParent has the kernel end a child even when the test panics, times out or is killed.
func dieWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
