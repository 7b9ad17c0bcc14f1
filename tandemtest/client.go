package tandemtest

import (
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/sim"
)

// A Client is a real client on a simulated machine. The Sim polls it each frame,
// on a frame clock of its own.
type Client struct {
	*tandem.Client

	sim        *Sim
	host       *sim.Host
	onFrame    func()
	stallUntil time.Duration
}

// Connect starts a client on the Sim's link.
func (s *Sim) Connect(options tandem.Options) *Client {
	s.t.Helper()
	return s.ConnectOver(s.options.Link, options)
}

// ConnectOver starts a client on a link of its own.
func (s *Sim) ConnectOver(link string, options tandem.Options) *Client {
	s.t.Helper()
	return s.connect(s.world.NewHost(s.link(link)), options)
}

func (s *Sim) connect(host *sim.Host, options tandem.Options) *Client {
	s.clients++
	return s.connectAt(s.world.Servers[(s.clients-1)%len(s.world.Servers)], host, options)
}

func (s *Sim) connectAt(server *sim.Server, host *sim.Host, options tandem.Options) *Client {
	options.Network = host
	c := &Client{Client: tandem.Connect(server.Addr.String(), options), sim: s, host: host}

	period := time.Second / time.Duration(s.options.FrameRate)
	var frame func()
	frame = func() {
		if c.runFrame(); c.Err() == nil {
			s.After(period, frame)
		}
	}
	s.After(time.Duration(s.Rand().Int64N(int64(period))), frame)
	return c
}

func (c *Client) runFrame() {
	if c.host.Waiting || c.host.Frozen() || c.sim.Now() < c.stallUntil {
		return
	}
	if c.Poll(); c.onFrame != nil {
		c.onFrame()
	}
	c.Flush()
}

// OnFrame has f called in each of the client's frames, between Poll and Flush,
// in place of any earlier function. Frames end with the connection.
func (c *Client) OnFrame(f func()) { c.onFrame = f }

// SetLink changes the client's link. "loss=100%" cuts it.
func (c *Client) SetLink(link string) {
	c.sim.t.Helper()
	c.host.SetLink(c.sim.link(link))
}

// ChangeAddress gives the client a new address, as a change of network does.
func (c *Client) ChangeAddress() { c.host.ChangeAddress() }

// Drop breaks the client's connection, which it then resumes.
func (c *Client) Drop() { c.host.Drop() }

// Stall stops the game's frames for d, as loading a level does. The connection
// goes on.
func (c *Client) Stall(d time.Duration) { c.stallUntil = max(c.stallUntil, c.sim.Now()+d) }

// Freeze holds the client's whole process up for d. Packets wait for it.
func (c *Client) Freeze(d time.Duration) { c.host.Freeze(d) }

// Kill ends the client's process without a word to the server.
func (c *Client) Kill() { c.host.Kill() }
