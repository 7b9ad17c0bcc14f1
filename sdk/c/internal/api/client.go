package api

import (
	"maps"
	"slices"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/badlink"
)

// A Client is a tandem.Client whose handlers are the body of a C loop.
type Client struct {
	registration
	client *tandem.Client
	// room is there from the event JOINED to the end of CLOSED.
	room         *tandem.Room
	streamEvents bool
	loop         loop
	told         struct{ connected, disconnected bool }

	lastRequest uint64
	update      *update
	children    map[Handle]child
	match       *Match
	ghosts      ghostOffers
}

// A child is a resource that ends with its client.
type child interface {
	Resource
	close()
}

func (*Client) kind() string { return "client" }

func Connect(address string, options Options) (Handle, error) { return connect(address, options, nil) }

func connect(address string, o Options, network tandem.Network) (Handle, error) {
	if o.Transport < BestTransport || o.Transport > WebsocketOnly {
		return 0, badRequest("there is no transport %d", o.Transport)
	}
	c := &Client{streamEvents: o.StreamEvents, children: map[Handle]child{}, loop: newLoop()}
	c.client = tandem.Connect(address, tandem.Options{
		App: o.App, Version: o.Version, Name: o.Name, Identity: o.Identity, Token: o.Token, HostKey: o.HostKey, DirectPaths: o.DirectPaths,
		Transport: [...]tandem.Transport{tandem.BestTransport, tandem.UDPOnly, tandem.WebSocketOnly}[o.Transport], Network: network,
	})
	return register(c, &guard{}, c.client.Close)
}

func (c *Client) adopt(r child) (Handle, error) {
	h, err := register(r, c.guard, r.close)
	if err == nil {
		c.children[h] = r
	}
	return h, err
}

func (c *Client) disown(r child) error {
	r.entry().unregister()
	delete(c.children, r.entry().handle)
	r.close()
	return nil
}

func Close(c *Client) error {
	defer c.guard.reclaim()
	c.unregister()
	for _, r := range c.children {
		r.entry().unregister()
	}
	c.loop.muted = true
	if !c.loop.running {
		// Trackers leave their objects at rest. Under a poll they may be in use.
		for _, h := range slices.Sorted(maps.Keys(c.children)) {
			c.children[h].close()
		}
	}
	// The room is left before a handler that is under way ends, so its message goes to the next host.
	c.client.Close()
	return c.loop.finish()
}

func Flush(c *Client) error {
	c.client.Flush()
	return nil
}

func Wait(c *Client, timeout time.Duration) error {
	if c.client.Flush(); c.loop.hasWork() {
		return nil
	}
	return await(c.client.Ready(), timeout)
}

func Pause(c *Client) error {
	c.client.Pause()
	return nil
}

func Unpause(c *Client) error {
	c.client.Unpause()
	return nil
}

func Reconnect(c *Client) error {
	c.client.Reconnect()
	return nil
}

func SetToken(c *Client, token string) error { return c.client.SetToken(token) }

func SimulateLink(c *Client, link string) error { return badlink.Set(c.client, link) }

func GetConnection(c *Client) (Connection, error) {
	s := c.client.Stats()
	return Connection{
		Connected: c.client.Connected(), Reconnecting: c.client.Reconnecting(), Account: c.client.Account(), Region: c.client.Region(),
		Transport: s.Transport, RoundTrip: s.RoundTrip, Jitter: s.Jitter, Loss: s.Loss, Dropped: s.Dropped,
		BytesSent: s.BytesSent, BytesReceived: s.BytesReceived, PacketsSent: s.PacketsSent, PacketsReceived: s.PacketsReceived,
		DirectPeers: s.DirectPeers, DirectBytesSent: s.DirectBytesSent, DirectBytesReceived: s.DirectBytesReceived,
	}, nil
}

func NewIdentity() (string, error) { return tandem.NewIdentity(), nil }

func LoadIdentity(path string) (string, error) { return tandem.LoadIdentity(path) }
