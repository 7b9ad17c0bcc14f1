package main

import (
	"os"
	"syscall"
	"testing"
	"time"
)

func TestCPUTimeAgreesWithTheKernelsAccount(t *testing.T) {
	accounted := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			t.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	before := accounted()
	for before < 50*time.Millisecond {
		before = accounted()
	}
	got, err := cpuTime(os.Getpid())
	after := accounted()
	if err != nil || got < before || got > after+time.Millisecond {
		t.Errorf("the CPU clock reads %v (error %v), want from %v to %v", got, err, before, after)
	}
}
