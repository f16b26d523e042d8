package lab

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	patience     = 2 * time.Minute
	pollInterval = 20 * time.Millisecond
)

// Process is a server that can be killed, and started again on a new port. It never outlives this program.
// Only Address may be called while another method runs.
type Process struct {
	Name string

	program   string
	args, env []string
	logPath   string
	// died hears of an end that nobody asked for.
	died func(error)

	address atomic.Pointer[string]
	cmd     *exec.Cmd
	ended   chan struct{}
}

// Address is where the process listens, or "" while it is down.
func (p *Process) Address() string {
	if address := p.address.Load(); address != nil {
		return *address
	}
	return ""
}

// Start returns once the process listens. It tries again while the process exits at once, as a replica does without its database.
func (p *Process) Start(ctx context.Context) error {
	if err := poll(ctx, func() error { return p.launch(ctx) }); err != nil {
		return fmt.Errorf("start %s, whose log is %s: %w", p.Name, p.logPath, err)
	}
	return nil
}

func (p *Process) launch(ctx context.Context) error {
	address, err := freeAddress()
	if err != nil {
		return err
	}
	if err := p.spawn(address); err != nil {
		return err
	}
	var exited error
	err = poll(ctx, func() error {
		select {
		case <-p.ended:
			exited = errors.New(p.cmd.ProcessState.String())
			return nil
		default:
			return probe(address)
		}
	})
	if err = errors.Join(err, exited); err != nil {
		p.Kill()
		return err
	}
	p.address.Store(&address)
	return nil
}

func (p *Process) spawn(address string) error {
	log, err := os.OpenFile(p.logPath, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd, ended := exec.Command(p.program, p.args...), make(chan struct{})
	cmd.Args = append(cmd.Args, "--listen", address)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = p.env, log, log, tether()

	started := make(chan error)
	go func() {
		runtime.LockOSThread() // the child is tethered to this thread
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		started <- err
		if err != nil {
			return
		}
		defer close(ended)
		_ = cmd.Wait() // ProcessState has the outcome
		if p.address.Swap(nil) != nil {
			p.died(fmt.Errorf("%s ended by itself (%v); see %s", p.Name, cmd.ProcessState, p.logPath))
		}
	}()
	if err := <-started; err != nil {
		return err
	}
	p.cmd, p.ended = cmd, ended
	return nil
}

// Kill sends SIGKILL, and waits for the end.
func (p *Process) Kill() {
	p.address.Store(nil)
	if p.cmd != nil {
		_ = p.cmd.Process.Kill() // it may have ended already
		<-p.ended
	}
}

// Pause sends SIGSTOP.
func (p *Process) Pause() error { return p.cmd.Process.Signal(syscall.SIGSTOP) }

// Resume sends SIGCONT.
func (p *Process) Resume() error { return p.cmd.Process.Signal(syscall.SIGCONT) }

// PeakMemory is the most that has been resident. Only Linux says.
func (p *Process) PeakMemory() string {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kib int
	if _, err := fmt.Sscan(peak, &kib); err != nil {
		return "unknown"
	}
	return fmt.Sprintf("%d MiB", kib>>10)
}

// poll returns once try succeeds, or with its last error when patience runs out.
func poll(ctx context.Context, try func() error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		err := try()
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return errors.Join(err, ctx.Err())
		case <-time.After(pollInterval):
		}
	}
}

func probe(address string) error {
	conn, err := net.DialTimeout("tcp", address, time.Second)
	if err != nil {
		return err
	}
	return conn.Close()
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	address := listener.Addr().String()
	return address, listener.Close()
}
