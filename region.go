package tandem

import (
	"cmp"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/pump"
)

// regionPatience leaves a far region time to answer over WebSocket, after UDP has not.
const regionPatience = 3 * time.Second

// A Region is one deployment of the game's servers, with rooms of its own.
type Region struct {
	Name string
	// Address is for [Connect].
	Address string
	// Ping is the round trip from here.
	Ping time.Duration
	// Err is set, and Ping is zero, if the region did not answer.
	Err error
}

// Regions are in the order of their pings, with those that did not answer last.
type Regions []Region

// Pick is the region with this name, if it answered, and otherwise the best one.
//
//	client = tandem.Connect(regions.Pick(playersChoice).Address, options)
func (regions Regions) Pick(name string) Region {
	if len(regions) == 0 {
		return Region{}
	}
	return regions[max(slices.IndexFunc(regions, func(r Region) bool { return r.Name == name && r.Err == nil }), 0)]
}

// Region is the name of the server's region. It is empty until the client is connected,
// and for a server that has none. Joining by a code can change it.
func (c *Client) Region() string {
	core, _ := c.pump.Lock()
	defer c.pump.Unlock()
	return core.Greeting().Region
}

// Regions measures the ping to each region that the server lists, all at once and within 3 s
// of being connected. The regions learn nothing of the player. A server that lists none is
// itself the only one.
func (c *Client) Regions() *RequestFor[Regions] {
	if c.survey == nil {
		c.survey = &survey{request: newRequestFor[Regions](c)}
		c.pump.Signal()
	}
	request := c.survey.request
	if c.err != nil {
		c.endSurvey(c.err)
	}
	return request
}

// An approach is how the game asked to connect.
type approach struct {
	network   pump.Network
	address   string
	transport pump.Transport
}

// A survey is a request for the regions. It has none until the client is connected.
type survey struct {
	request *RequestFor[Regions]
	regions Regions
	probes  []*pump.Probe
}

func (c *Client) pollSurvey() {
	s := c.survey
	if s.regions == nil {
		c.startSurvey(s)
	}
	for i, probe := range s.probes {
		reading, done := probe.Reading()
		if !done {
			return
		}
		s.regions[i].Ping, s.regions[i].Err = reading.RoundTrip, plain(reading.Err)
	}
	slices.SortStableFunc(s.regions, func(a, b Region) int { return cmp.Compare(a.rank(), b.rank()) })
	s.request.result = s.regions
	c.endSurvey(nil)
}

func (r Region) rank() time.Duration {
	if r.Err != nil {
		return 2 * regionPatience
	}
	return r.Ping
}

func (c *Client) startSurvey(s *survey) {
	core, _ := c.pump.Lock()
	greeting, roundTrip := core.Greeting(), core.Stats().RTT
	c.pump.Unlock()
	if len(greeting.Regions) == 0 {
		s.regions = Regions{{Name: greeting.Region, Address: c.approach.address, Ping: roundTrip}}
	}
	for _, listed := range greeting.Regions {
		s.regions = append(s.regions, Region{Name: listed.Name, Address: listed.Address})
		s.probes = append(s.probes, pump.StartProbe(c.approach.network, listed.Address, c.approach.transport, regionPatience, c.pump.Signal))
	}
}

func (c *Client) endSurvey(err *Error) {
	s := c.survey
	if c.survey = nil; s == nil {
		return
	}
	for _, probe := range s.probes {
		probe.Stop()
	}
	s.request.request.finish(err)
}
