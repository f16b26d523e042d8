//go:build !linux

package lab

import "syscall"

// tether can do no more here than leave a child in our process group, where a Ctrl-C reaches it.
func tether() *syscall.SysProcAttr { return nil }
