//go:build !linux

package rig

import "syscall"

// dieWithParent has no counterpart outside Linux. Children there end in the test's clean-up, or on the terminal's interrupt.
func dieWithParent() *syscall.SysProcAttr { return nil }
