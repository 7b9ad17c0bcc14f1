package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"
)

// trialAllowance bounds all of a trial but the measured time: starting, connecting, warming up and draining.
const trialAllowance = 90 * time.Second

type cores struct{ server, generator int }

// A trial is one run of a scenario, on a fresh server.
type trial struct {
	scenario scenario
	roomSize int
	programs programs
	cores    cores
	duration time.Duration
	scratch  string
}

func (t trial) run(ctx context.Context) (sample, error) {
	ctx, cancel := context.WithTimeout(ctx, t.duration+trialAllowance)
	defer cancel()
	address, err := freeAddress()
	if err != nil {
		return sample{}, err
	}
	dataDir, err := os.MkdirTemp(t.scratch, "data-")
	if err != nil {
		return sample{}, err
	}
	server, err := startPinned(t.cores.server, t.programs.server(t, address, dataDir), t.programs.env, nil)
	if err != nil {
		return sample{}, err
	}
	defer server.stop()
	if err := awaitReady(ctx, t.programs, server, address); err != nil {
		return sample{}, err
	}
	return t.measure(ctx, server, address)
}

func (t trial) measure(ctx context.Context, server *process, address string) (sample, error) {
	seen := observation{clients: t.scenario.clients, roomSize: t.roomSize, duration: t.duration}
	var readErr error
	if seen.idleResident, readErr = residentBytes(server.pid()); readErr != nil {
		return sample{}, readErr
	}
	marks := map[string]*reading{"measuring": &seen.start, "measured": &seen.end}
	generator, err := startPinned(t.cores.generator, t.loadCommand(address), t.programs.env, func(pid int, line string) {
		if mark, ok := marks[line]; ok && readErr == nil {
			*mark, readErr = takeReading(server.pid(), pid)
		}
	})
	if err != nil {
		return sample{}, err
	}
	defer generator.stop()

	select {
	case <-server.exited:
		return sample{}, server.exitError("server")
	case <-ctx.Done():
		return sample{}, fmt.Errorf("the generator did not finish in time: %s", generator.recentLog())
	case <-generator.exited:
	}
	if generator.exitErr != nil {
		return sample{}, generator.exitError("generator")
	}
	if readErr != nil {
		return sample{}, readErr
	}
	if err := json.Unmarshal(generator.output.Bytes(), &seen.tally); err != nil {
		return sample{}, fmt.Errorf("reading the generator's result: %w", err)
	}
	return seen.sample()
}

func (t trial) loadCommand(address string) []string {
	return append(slices.Clone(t.programs.load), address,
		"--clients", strconv.Itoa(t.scenario.clients),
		"--room-size", strconv.Itoa(t.roomSize),
		"--rate", strconv.Itoa(sendRate),
		"--size", strconv.Itoa(updateSize),
		"--duration", fmt.Sprintf("%gs", t.duration.Seconds()),
		"--json")
}

func takeReading(serverPID, generatorPID int) (reading, error) {
	at := time.Now()
	server, serverErr := cpuTime(serverPID)
	generator, generatorErr := cpuTime(generatorPID)
	resident, residentErr := residentBytes(serverPID)
	return reading{at, server, generator, resident}, errors.Join(serverErr, generatorErr, residentErr)
}
