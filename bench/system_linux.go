package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// chooseCores takes the first two cores that this process may use.
func chooseCores() (cores, error) {
	if _, err := exec.LookPath("taskset"); err != nil {
		return cores{}, errors.New("taskset is not on PATH: install it (apt install util-linux)")
	}
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return cores{}, fmt.Errorf("listing the cores: %w", err)
	}
	if allowed.Count() < 2 {
		return cores{}, errors.New("two cores are needed, one for the server and one for its clients")
	}
	var found []int
	for core := 0; len(found) < 2; core++ {
		if allowed.IsSet(core) {
			found = append(found, core)
		}
	}
	return cores{server: found[0], generator: found[1]}, nil
}

// childAttributes leaves Ctrl-C to the runner, and ends the child even if the runner is killed.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// cpuTime is the user and system time of all of a process's threads.
func cpuTime(pid int) (time.Duration, error) {
	// The id that clock_getcpuclockid(3) gives: the process's scheduler clock, in nanoseconds.
	const schedulerClock = 2
	var spent unix.Timespec
	if err := unix.ClockGettime(int32(^pid<<3|schedulerClock), &spent); err != nil {
		return 0, fmt.Errorf("reading the CPU clock of process %d: %w", pid, err)
	}
	return time.Duration(spent.Nano()), nil
}

func residentBytes(pid int) (int, error) {
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if err != nil {
		return 0, err
	}
	var mappedPages, residentPages int
	if _, err := fmt.Sscan(string(statm), &mappedPages, &residentPages); err != nil {
		return 0, fmt.Errorf("reading the memory of process %d: %w", pid, err)
	}
	return residentPages * os.Getpagesize(), nil
}
