//go:build !linux

package main

import (
	"errors"
	"syscall"
	"time"
)

var errNeedsLinux = errors.New("this benchmark needs Linux, to pin processes to cores and read their CPU clocks; `tandem bench` loads a server from any system")

func chooseCores() (cores, error)           { return cores{}, errNeedsLinux }
func childAttributes() *syscall.SysProcAttr { return nil }
func cpuTime(int) (time.Duration, error)    { return 0, errNeedsLinux }
func residentBytes(int) (int, error)        { return 0, errNeedsLinux }
