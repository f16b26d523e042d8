package lab

import "syscall"

// tether has the kernel kill a child, even a paused one, when the thread that started it dies.
func tether() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
