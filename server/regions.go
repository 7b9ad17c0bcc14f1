package server

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/pump"
)

// longestRegionAddress keeps a Welcome small.
const longestRegionAddress = 256

// listRegions checks the regions, and sorts them by name.
func listRegions(options Options) (regions []protocol.Region, err error) {
	if len(options.Regions) > protocol.MostRegions {
		return nil, fmt.Errorf("there are %d regions, and there can be at most %d", len(options.Regions), protocol.MostRegions)
	}
	if problem := name.CheckOptional(limits.Defaults(), "region's name", options.Region); problem != nil {
		return nil, problem
	}
	names := slices.Sorted(maps.Keys(options.Regions))
	if len(names) > 0 && (options.Region == "" || !slices.Contains(names, options.Region)) {
		return nil, fmt.Errorf("this server's region is %q, which is not among the regions %q; set it to one of them", options.Region, names)
	}
	for _, region := range names {
		address := options.Regions[region]
		if problem := name.Check(limits.Defaults(), "region's name", region); problem != nil {
			return nil, problem
		}
		if slices.ContainsFunc(regions, func(r protocol.Region) bool { return name.Fold(r.Name) == name.Fold(region) }) {
			return nil, fmt.Errorf("region %q and another differ only in case", region)
		}
		if address == "" || len(address) > longestRegionAddress {
			return nil, fmt.Errorf("region %q needs an address of 1 to %d bytes", region, longestRegionAddress)
		}
		target, problem := pump.ParseTarget(address, pump.BestTransport)
		if problem == nil && takesTokens(options) {
			problem = target.CheckToken("any") // a join code takes a player's token there
		}
		if problem != nil {
			return nil, fmt.Errorf("region %q: %w", region, problem)
		}
		regions = append(regions, protocol.Region{Name: region, Address: address})
	}
	return regions, nil
}

func takesTokens(options Options) bool {
	for _, app := range options.Apps {
		if len(app.LoginSecrets)+len(app.LoginKeys) > 0 {
			return true
		}
	}
	return false
}
