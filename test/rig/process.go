package rig

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
)

// A process is a child whose output goes to a file.
type process struct {
	name string
	log  string
	cmd  *exec.Cmd

	expected atomic.Bool   // Its end is no failure.
	done     chan struct{} // Closed once it has ended.
	err      error         // How it ended; read only after done.
}

// startProcess runs argv in dir with exactly the given environment, and appends its output to dir/name.log.
func startProcess(name, dir string, env []string, argv ...string) (*process, error) {
	p := &process{name: name, log: filepath.Join(dir, name+".log"), done: make(chan struct{})}
	log, err := os.OpenFile(p.log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, fmt.Errorf("open the log of %s: %w", name, err)
	}
	defer log.Close()

	p.cmd = exec.Command(argv[0], argv[1:]...)
	p.cmd.Dir, p.cmd.Env = dir, env
	p.cmd.Stdout, p.cmd.Stderr = log, log
	p.cmd.SysProcAttr = dieWithParent()

	started := make(chan error)
	go func() {
		// Linux sends the parent's death signal when the starting thread ends, so that thread has to outlive the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := p.cmd.Start()
		started <- err
		if err == nil {
			p.err = p.cmd.Wait()
			close(p.done)
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start %s: %w", name, err)
	}
	return p, nil
}

func (p *process) signal(sig syscall.Signal) {
	p.expected.Store(true)
	_ = p.cmd.Process.Signal(sig) // It fails only when the process has already ended.
}

func (p *process) kill() {
	p.signal(syscall.SIGKILL)
	<-p.done
}

func (p *process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// crashed returns an error if the process has ended unexpectedly.
func (p *process) crashed() error {
	if p.ended() && !p.expected.Load() {
		return fmt.Errorf("%s ended by itself: %v", p.name, p.cmd.ProcessState)
	}
	return nil
}

// tail returns the last n lines of the log under a heading.
func (p *process) tail(n int) string {
	const maxLine = 600
	text, err := os.ReadFile(p.log)
	if err != nil {
		return fmt.Sprintf("--- %s: %v\n", p.name, err)
	}
	lines := bytes.Split(bytes.TrimSpace(text), []byte("\n"))
	var b strings.Builder
	fmt.Fprintf(&b, "--- end of %s's log\n", p.name)
	for _, line := range lines[max(0, len(lines)-n):] {
		fmt.Fprintf(&b, "%s\n", line[:min(len(line), maxLine)])
	}
	return b.String()
}
