package front

import (
	"fmt"

	"github.com/tandem/tandem"
)

// A Region is one line of the region selector.
type Region struct {
	// Name is empty for the line that follows the best ping.
	Name, Label     string
	Answers, Chosen bool
}

// regions are measured once, from the page's own server.
type regions struct {
	all    tandem.Regions
	choice string
}

func (r *regions) measure(client *tandem.Client) {
	if r.all == nil {
		client.Regions().Then(func(all tandem.Regions, _ error) { r.all = all })
	}
}

func (r *regions) offered() bool { return len(r.all) > 1 && r.all[0].Err == nil }

// server is the address to play on.
func (a *App) server() string {
	if !a.regions.offered() {
		return a.address.server
	}
	return a.regions.all.Pick(a.regions.choice).Address
}

// Regions is empty if there is no choice to make.
func (a *App) Regions() []Region {
	r := &a.regions
	if !r.offered() {
		return nil
	}
	chosen := r.all.Pick(r.choice).Name == r.choice
	lines := []Region{{Label: fmt.Sprintf("Nearest (%s)", clean(r.all[0].Name, longestName)), Answers: true, Chosen: !chosen}}
	for _, region := range r.all {
		ping := pick(region.Err == nil, fmt.Sprint(max(region.Ping.Milliseconds(), 1), " ms"), "no answer")
		lines = append(lines, Region{region.Name, clean(region.Name, longestName) + " · " + ping, region.Err == nil, chosen && region.Name == r.choice})
	}
	return lines
}

// ChooseRegion remembers one of the Regions, by its name.
func (a *App) ChooseRegion(name string) {
	a.regions.choice = name
	a.options.Store.Save("region", []byte(name))
}
