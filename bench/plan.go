package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// The relay workload.
const (
	standardRoomSize = 8
	sendRate         = 20
	updateSize       = 32
	tickLength       = 50 * time.Millisecond

	lightLoad = 400
	heavyLoad = 1600
	peakLoad  = 2400
)

type product string

const (
	tandemProduct   product = "Tandem"
	enetProduct     product = "ENet"
	colyseusProduct product = "Colyseus"
)

// A setup is a product and the way it forwards.
type setup struct {
	name    string
	product product
	tick    time.Duration
}

var (
	tandem       = setup{"tandem", tandemProduct, 0}
	enet         = setup{"enet", enetProduct, 0}
	enetTick     = setup{"enet-tick", enetProduct, tickLength}
	colyseus     = setup{"colyseus", colyseusProduct, 0}
	colyseusTick = setup{"colyseus-tick", colyseusProduct, tickLength}

	setups = []setup{tandem, enet, colyseus, enetTick, colyseusTick}
)

func (s setup) label() string {
	switch {
	case s.product == tandemProduct:
		return string(s.product)
	case s.tick == 0:
		return fmt.Sprintf("%s, at once", s.product)
	default:
		return fmt.Sprintf("%s, %d ms tick", s.product, s.tick.Milliseconds())
	}
}

func setupNamed(name string) (setup, error) {
	for _, s := range setups {
		if s.name == name {
			return s, nil
		}
	}
	return setup{}, fmt.Errorf("no set-up is named %q; choose from %s", name, setupNames())
}

func setupNames() string {
	var names []string
	for _, s := range setups {
		names = append(names, s.name)
	}
	return strings.Join(names, ", ")
}

// A scenario is a setup under a load: one row of the table.
type scenario struct {
	setup
	clients int
}

func (s scenario) String() string {
	return fmt.Sprintf("%s, %d clients", s.label(), s.clients)
}

// Forwarding at once overloads a core under the heavy load, so the peers tick there.
var standardSetups = map[int][]setup{
	lightLoad: {tandem, enet, colyseus, enetTick},
	heavyLoad: {tandem, enetTick, colyseusTick},
	peakLoad:  {tandem},
}

// plan lists the scenarios to run. Setups or sizes alone narrow the standard table;
// both together, or a size that the table lacks, give every combination.
func plan(chosen []setup, sizes []int) []scenario {
	everyCombination := len(chosen) > 0 && len(sizes) > 0
	if len(chosen) == 0 {
		chosen = setups
	}
	if len(sizes) == 0 {
		sizes = []int{lightLoad, heavyLoad, peakLoad}
	}
	var scenarios []scenario
	for _, clients := range slices.Compact(slices.Sorted(slices.Values(sizes))) {
		candidates, standard := standardSetups[clients]
		if everyCombination || !standard {
			candidates = setups
		}
		for _, s := range candidates {
			if slices.Contains(chosen, s) {
				scenarios = append(scenarios, scenario{s, clients})
			}
		}
	}
	return scenarios
}
