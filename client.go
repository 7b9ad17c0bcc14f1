package tandem

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/pump"
	"github.com/tandem/tandem/internal/session"
)

// Options say who is connecting.
type Options struct {
	// App is the game's id, "demo" if empty. Apps never see each other's rooms.
	App string
	// Version is the game's version. Two versions never share a room.
	Version string
	// Name is what other peers see.
	Name string
	// HostKey is the app's secret on the server, which a headless host needs. Give
	// it only to programs that you run, with an address that pins the server's key.
	HostKey string
	// Identity is a secret that makes this the same player each time, for saves and
	// scores. Without one or a Token, each client is a new player.
	Identity string
	// Token is a JWT from the studio's own login.
	Token string
	// DirectPaths is the player's consent to them, in rooms that allow them. The other peers
	// who agree learn this player's address.
	DirectPaths bool
	// Transport limits how the client connects.
	Transport Transport
	// Network is nil for real sockets. A server in the same process has one that
	// needs none.
	Network Network
}

// A Network carries a client's packets in place of sockets. A server.Server has one.
type Network interface{ plug.Network }

// A Client is one connection to a server. It is in at most one room at a time.
type Client struct {
	limits *limits.Set
	err    *Error
	// room is the room whose frames are being read. It may have been left.
	room                 *Room
	joining              *pendingJoin
	connected, polling   bool
	paused, reconnecting bool
	// unfinished is set while inbox has not been read to its end.
	unfinished bool
	inbox      session.Inbox
	pump       pump.Pump

	app    string
	lastID protocol.RequestID
	// open is the requests that await an answer, oldest first.
	open    []openRequest
	stored  []storeRequest
	watches map[protocol.RequestID]*listWatch
	// castFrame is for building one, which the link copies.
	castFrame []byte
	approach  approach
	survey    *survey
}

// Connect starts to connect to the server at address, which is host:port, or
// host:port#KEY to trust only the server with that key. A server with a certificate
// is https://host/prefix; wss:// and ws:// keep a native client to WebSocket. Requests
// can be made at once; if the server cannot be reached, they fail with the reason.
func Connect(address string, options Options) *Client {
	var network pump.Network = pump.Sockets{}
	if options.Network != nil {
		network = options.Network.(pump.Network)
	}
	c := &Client{app: cmp.Or(options.App, "demo"), limits: session.DefaultLimits}
	c.approach = approach{network, address, pump.Transport(options.Transport)}
	c.pump.Start(network, address, c.approach.transport, protocol.Hello{
		Features: protocol.Supported,
		App:      c.app,
		Version:  options.Version,
		Name:     options.Name,
		HostKey:  options.HostKey,
		Identity: options.Identity,
		Login:    options.Token,
	})
	if options.DirectPaths {
		c.pump.AgreeToPaths()
	}
	return c
}

// Poll sends what is queued, and applies what has come: the room changes,
// handlers run and requests finish. Call it once a frame. It returns early when
// a join finishes, so that the game can add handlers before the first event.
func (c *Client) Poll() {
	if c.polling || c.err != nil {
		return
	}
	if c.paused {
		c.Flush()
		return
	}
	c.polling = true
	defer func() { c.polling = false }()

	var ended *Error
	core, now := c.pump.Lock()
	core.Polled(now)
	if c.inRoom() {
		c.room.frameTime = c.room.timeOn(core, now)
	}
	c.reconnecting = core.Reconnecting()
	if len(c.inbox.Frames) == 0 && !c.unfinished {
		core.Take(now, &c.inbox)
		c.limits, c.connected, ended = core.Limits(), c.connected || c.inbox.Welcomed, core.Err()
	} else if core.HasNews(now) {
		c.pump.Signal()
	}
	c.pump.Flush(now)

	if c.unfinished = !c.readInbox(); c.unfinished {
		c.pump.Signal()
	} else if ended != nil {
		c.end(ended)
	} else if c.survey != nil && c.connected {
		c.pollSurvey()
	}
}

// Pause declares that the game is busy, as with loading a level. Until Unpause,
// Poll only sends: events queue, and streams keep their newest value. Inside a
// handler it takes effect after the events of that change. A host keeps its role
// through 10 s of a pause, where it would lose it after 3 s without a Poll.
func (c *Client) Pause() { c.setPaused(true) }

// Unpause ends a pause.
func (c *Client) Unpause() { c.setPaused(false) }

func (c *Client) setPaused(paused bool) {
	c.paused = paused
	core, now := c.pump.Lock()
	core.SetPaused(now, paused)
	c.pump.Flush(now)
	c.pump.Signal()
}

// Reconnecting reports whether the server has fallen silent and the client is
// trying to resume, as of the last Poll. Requests can still be made meanwhile.
func (c *Client) Reconnecting() bool { return c.reconnecting && c.err == nil }

// Reconnect drops the connection and resumes on a new one, with nothing lost. It saves
// 3 s of silence when the game knows that the device has changed networks.
func (c *Client) Reconnect() { c.pump.Drop() }

// Flush sends what the game has queued. Without it the next Poll does, a frame
// later.
func (c *Client) Flush() {
	core, now := c.pump.Lock()
	core.EndFrame(now)
	c.pump.Flush(now)
}

// Ready has a signal when Poll may have something to do, for programs that have
// no frames. It is the one method that any goroutine may call.
func (c *Client) Ready() <-chan struct{} { return c.pump.Ready() }

// Connected reports whether the server has accepted the client and the
// connection has not ended, as of the last Poll.
func (c *Client) Connected() bool { return c.connected && c.err == nil }

// Err is why the connection ended, as of the last Poll, or nil.
func (c *Client) Err() error { return plain(c.err) }

// Room is the room that the client is in, or nil.
func (c *Client) Room() *Room {
	if c.room == nil || c.room.leaving || c.room.ended {
		return nil
	}
	return c.room
}

// Close leaves the room and ends the connection. It first waits for queued
// requests to reach the server: a round trip, and 2 s at the most. In a browser
// it returns at once, and that goes on in the background.
func (c *Client) Close() {
	if room := c.Room(); room != nil {
		// The word that the connection is closing may be lost; a request is not.
		room.Leave()
	}
	c.pump.Close()
	c.end(fault.New(fault.Closed, "the client is closed"))
}

// fail ends the connection from this side.
func (c *Client) fail(err *Error) {
	c.pump.Fail(err)
	c.end(err)
}

func (c *Client) end(err *Error) {
	if c.err != nil {
		return
	}
	c.err, c.inbox = err, session.Inbox{}
	// Close runs the last handlers outside Poll, and they must not Wait either.
	defer func(was bool) { c.polling = was }(c.polling)
	c.polling = true
	if c.room != nil {
		c.room.end(err)
	}
	for len(c.open) > 0 {
		if request := c.takeOpen(); request.changesRoom {
			request.finish(nil, fault.New(fault.OutcomeUnknown, "the connection ended before the answer came: %v", err))
		} else {
			request.finish(nil, err)
		}
	}
	c.abandonStoredThrough(c.lastID, err)
	c.endSurvey(err)
	for _, id := range slices.Sorted(maps.Keys(c.watches)) {
		if w := c.watches[id]; w != nil {
			w.answered(nil, err)
		}
	}
}

// Stats describes a client's link to the server.
type Stats struct {
	// Transport is "udp", "webtransport" or "websocket", once there has been a connection.
	Transport string
	// RoundTrip is smoothed, and Jitter is its mean deviation.
	RoundTrip, Jitter time.Duration
	// Loss is the recent share of sent packets that were lost, from 0 to 1.
	Loss float64
	// Bytes include IP and UDP headers. Over the other transports they include only
	// Tandem's framing, and packets are its messages. Over WebSocket, Loss is zero.
	BytesSent, BytesReceived     uint64
	PacketsSent, PacketsReceived uint64
	// Dropped counts unreliable messages that the link had no room for.
	Dropped uint64
	// DirectPeers is how many peers are sent to on a direct path now. The bytes of those paths
	// are not in the figures above.
	DirectPeers                          int
	DirectBytesSent, DirectBytesReceived uint64
}

// Stats measures the link now.
func (c *Client) Stats() Stats {
	core, _ := c.pump.Lock()
	defer c.pump.Unlock()
	s := core.Stats()
	paths, direct := core.PathStats()
	return Stats{
		Transport: core.Transport(), RoundTrip: s.RTT, Jitter: s.Jitter, Loss: s.Loss,
		BytesSent: s.BytesSent, BytesReceived: s.BytesReceived,
		PacketsSent: s.PacketsSent, PacketsReceived: s.PacketsReceived,
		Dropped:     s.DatagramsDropped,
		DirectPeers: paths, DirectBytesSent: direct.BytesSent, DirectBytesReceived: direct.BytesReceived,
	}
}
