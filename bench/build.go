package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	toolTimeout = 5 * time.Minute
	oldestNode  = 22
)

// programs are a product's server and load generator, ready to run.
type programs struct {
	server func(t trial, address, dataDir string) []string
	ready  func(ctx context.Context, server *process, address string) bool
	load   []string // The address and the workload's flags follow.
	env    []string
}

// buildPrograms builds what the plan needs and no more, so that a peer's tools are needed only to run that peer.
func buildPrograms(ctx context.Context, plan []scenario, scratch string, progress io.Writer) (map[product]programs, error) {
	builders := map[product]func(ctx context.Context, root, scratch string) (programs, error){
		tandemProduct:   buildTandem,
		enetProduct:     buildENet,
		colyseusProduct: buildColyseus,
	}
	module, err := runTool(ctx, "", "go", "env", "GOMOD")
	if err != nil {
		return nil, err
	}
	root := filepath.Dir(module)
	if _, err := os.Stat(filepath.Join(root, "bench", "enet")); err != nil {
		return nil, errors.New("run this from Tandem's checkout: it builds the servers from source")
	}

	built := map[product]programs{}
	for _, s := range plan {
		if _, done := built[s.product]; done {
			continue
		}
		fmt.Fprintln(progress, "building", s.product)
		if built[s.product], err = builders[s.product](ctx, root, scratch); err != nil {
			return nil, fmt.Errorf("%s: %w", s.product, err)
		}
	}
	return built, nil
}

func buildTandem(ctx context.Context, root, scratch string) (programs, error) {
	binary := filepath.Join(scratch, "tandem")
	if _, err := runTool(ctx, root, "go", "build", "-o", binary, "./cmd/tandem"); err != nil {
		return programs{}, err
	}
	return programs{
		server: func(_ trial, address, dataDir string) []string {
			return []string{binary, "serve", "--listen", address, "--data", dataDir}
		},
		ready: isHealthy,
		load:  []string{binary, "bench"},
	}, nil
}

func buildENet(ctx context.Context, root, scratch string) (programs, error) {
	if _, err := exec.LookPath("gcc"); err != nil {
		return programs{}, errors.New("gcc is not on PATH: install it (apt install gcc), or leave ENet out with --only")
	}
	if _, err := runTool(ctx, "", "gcc", "-fsyntax-only", "-include", "enet/enet.h", "-x", "c", os.DevNull); err != nil {
		return programs{}, errors.New("enet/enet.h is missing: install it (apt install libenet-dev), or leave ENet out with --only")
	}
	compile := func(binary string, sources ...string) error {
		args := append([]string{"-O2", "-Wall", "-Wextra", "-Werror", "-o", binary}, sources...)
		_, err := runTool(ctx, filepath.Join(root, "bench", "enet"), "gcc", append(args, "program.c", "-lenet")...)
		return err
	}
	server, load := filepath.Join(scratch, "enet-server"), filepath.Join(scratch, "enet-load")
	if err := errors.Join(compile(server, "server.c"), compile(load, "load.c", "tally.c")); err != nil {
		return programs{}, err
	}
	return programs{server: peerServer(server), ready: saidListening, load: []string{load}}, nil
}

func buildColyseus(ctx context.Context, root, _ string) (programs, error) {
	if _, err := exec.LookPath("node"); err != nil {
		return programs{}, fmt.Errorf("node is not on PATH: install Node %d or later, or leave Colyseus out with --only", oldestNode)
	}
	version, err := runTool(ctx, "", "node", "--version")
	if err != nil {
		return programs{}, err
	}
	if err := checkNodeVersion(version); err != nil {
		return programs{}, err
	}
	dir := filepath.Join(root, "bench", "colyseus")
	// npm writes this file last, so an install that was cut short is done again.
	if _, err := os.Stat(filepath.Join(dir, "node_modules", ".package-lock.json")); err != nil {
		if _, err := runTool(ctx, dir, "npm", "ci", "--no-audit", "--no-fund"); err != nil {
			return programs{}, err
		}
	}
	return programs{
		server: peerServer("node", filepath.Join(dir, "server.js")),
		ready:  saidListening,
		load:   []string{"node", filepath.Join(dir, "load.js")},
		env:    []string{"NODE_ENV=production"},
	}, nil
}

func checkNodeVersion(version string) error {
	major, _, _ := strings.Cut(strings.TrimPrefix(version, "v"), ".")
	if number, err := strconv.Atoi(major); err != nil || number < oldestNode {
		return fmt.Errorf("node on PATH is %s: put Node %d or later first on PATH, or leave Colyseus out with --only", version, oldestNode)
	}
	return nil
}

func peerServer(command ...string) func(trial, string, string) []string {
	return func(t trial, address, _ string) []string {
		return append(slices.Clone(command), address,
			"--clients", strconv.Itoa(t.scenario.clients),
			"--room-size", strconv.Itoa(t.roomSize),
			"--tick", fmt.Sprintf("%dms", t.scenario.tick.Milliseconds()))
	}
}

// runTool runs a build tool to its end and returns its standard output.
func runTool(ctx context.Context, dir, name string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, toolTimeout)
	defer cancel()
	var complaints strings.Builder
	command := exec.CommandContext(ctx, name, args...)
	command.Dir, command.Stderr, command.WaitDelay = dir, &complaints, time.Second
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", name, strings.Join(args, " "), err, strings.TrimSpace(complaints.String()))
	}
	return strings.TrimSpace(string(output)), nil
}
