package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
)

const keptLogLines = 12

// A process is a child pinned to one core.
type process struct {
	command *exec.Cmd
	exited  chan struct{}

	// These may be read once exited is closed.
	output  bytes.Buffer
	exitErr error

	mutex sync.Mutex
	log   []string
}

// startPinned starts a command. onLine, if not nil, sees each line of standard error
// before the process is reaped, so the process's CPU clock is still there to read.
func startPinned(core int, argv, env []string, onLine func(pid int, line string)) (*process, error) {
	// taskset replaces itself with the command, which so keeps the process id.
	command := exec.Command("taskset", append([]string{"--cpu-list", strconv.Itoa(core)}, argv...)...)
	p := &process{command: command, exited: make(chan struct{})}
	command.Env = append(os.Environ(), env...)
	command.Stdout = &p.output
	command.SysProcAttr = childAttributes()
	stderr, err := command.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(p.exited)
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			if onLine != nil {
				onLine(p.pid(), lines.Text())
			}
			p.remember(lines.Text())
		}
		_, _ = io.Copy(io.Discard, stderr) // An overlong line ends the scan, and must not block the child.
		p.exitErr = command.Wait()
	}()
	return p, nil
}

func (p *process) pid() int { return p.command.Process.Pid }

func (p *process) remember(line string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.log = append(p.log[max(0, len(p.log)-keptLogLines+1):], line)
}

// recentLog returns the last lines of standard error.
func (p *process) recentLog() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return strings.Join(p.log, "\n")
}

// exitError describes an exit that came too soon or went wrong.
func (p *process) exitError(role string) error {
	return fmt.Errorf("the %s ended (%s): %s", role, p.command.ProcessState, p.recentLog())
}

// stop kills the process and waits for it. Nothing it holds is worth a graceful end.
func (p *process) stop() {
	_ = p.command.Process.Kill() // It fails only if the process has already ended.
	<-p.exited
}
