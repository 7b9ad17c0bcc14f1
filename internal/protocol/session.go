package protocol

import (
	"math"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/wire"
)

// A RequestID pairs a request with its answer. A session's ids rise from 1.
type RequestID uint64

// anyCount is for lists that the size of their frame bounds well enough.
const anyCount = math.MaxInt32

// Features is a set of optional parts of the protocol. A client offers some, the
// server answers with those that it has too, and only these are used.
type Features uint64

// HearsNodes is the feature of a client that takes Nodes frames.
const HearsNodes Features = 1

// Supported is the features that this code has.
const Supported = HearsNodes

// A Token is the secret by which a client names its session. The client makes it,
// so that it can resume even if the first Welcome is lost.
type Token [16]byte

// Hello is a client's first frame on each link.
type Hello struct {
	Features           Features
	App, Version, Name string
	// HostKey is the app's credential for headless hosts, or empty.
	HostKey string
	// Identity is the client's own secret, and Login a token from the studio. Either may be empty.
	Identity, Login string
	// Sent is the client's clock, as in a Ping.
	Sent time.Duration

	Token Token
	// Link numbers the session's links from 1, so that a late Hello on an old one
	// does not take the session from a new one.
	Link uint64
	// Resumes is set once the client has had a Welcome.
	Resumes bool
	// Received is how many of the server's frames the client has, and Skipped how
	// many of its own come before those that follow.
	Received, Skipped uint64

	// The rest is for a node that does not have the session, or has lost track of it.

	// Tenure is that of the last Welcome, and Ticket that of a Redirect since.
	Tenure uint64
	Ticket []byte
	// Queued counts all the frames that the client has written, and Asked is its last request.
	Queued uint64
	Asked  RequestID
	// Seated is the visit of the room that it is in and has not asked to leave, or zero.
	Seated Visit
}

// Type implements Message.
func (*Hello) Type() Type { return TypeHello }

func (h *Hello) layout(c *wire.Codec) {
	wire.Uint(c, &h.Features)
	c.Text(&h.App)
	c.Text(&h.Version)
	c.Text(&h.Name)
	c.Text(&h.HostKey)
	c.Text(&h.Identity)
	c.Text(&h.Login)
	c.Time(&h.Sent)
	token := h.Token[:]
	c.Bytes(&token)
	c.Require(copy(h.Token[:], token) == len(h.Token))
	wire.Uint(c, &h.Link)
	c.Flags(&h.Resumes)
	wire.Uint(c, &h.Received)
	wire.Uint(c, &h.Skipped)
	wire.Uint(c, &h.Tenure)
	c.Bytes(&h.Ticket)
	wire.Uint(c, &h.Queued)
	wire.Uint(c, &h.Asked)
	wire.Uint(c, &h.Seated)
}

// Welcome is the server's first frame on each link.
type Welcome struct {
	Features Features
	// Pong answers the Hello, so that the client has a clock from the start.
	Pong   Pong
	Limits limits.Set
	// Tenure changes when the session has come to another node, and Clock when its clock
	// has started anew there. Neither is zero.
	Tenure, Clock uint64
	// Nodes are addresses to try if this node stops answering.
	Nodes []string
	// Account is the id by which the server knows this player.
	Account string
	// Region is the server's own, and Regions all that it knows of. Both may be empty.
	Region  string
	Regions []Region
}

// The most that a Welcome lists.
const (
	MostRegions = 32
	MostNodes   = 8
)

// A Region is a deployment, and the address to connect to.
type Region struct{ Name, Address string }

// Type implements Message.
func (*Welcome) Type() Type { return TypeWelcome }

func (w *Welcome) layout(c *wire.Codec) {
	wire.Uint(c, &w.Features)
	c.Time(&w.Pong.Pinged)
	c.Time(&w.Pong.Received)
	c.Time(&w.Pong.Sent)
	if c.Reading() {
		w.Limits = *limits.Defaults()
	}
	c.Repeat(len(w.Limits), func(i int) {
		if i >= len(w.Limits) {
			wire.Uint(c, new(uint64))
			return
		}
		wire.Uint(c, &w.Limits[i])
		if c.Reading() {
			w.Limits[i] = min(max(w.Limits[i], 1), limits.Limit(i).Most())
		}
	})
	wire.Uint(c, &w.Tenure)
	wire.Uint(c, &w.Clock)
	layoutNodes(c, &w.Nodes)
	c.Text(&w.Account)
	c.Text(&w.Region)
	wire.List(c, &w.Regions, MostRegions, func(r *Region, c *wire.Codec) {
		c.Text(&r.Name)
		c.Text(&r.Address)
	})
}

// Answer ends a request.
type Answer struct {
	ID RequestID
	// Err is nil on success.
	Err     *fault.Error
	Results []int64
}

// Type implements Message.
func (*Answer) Type() Type { return TypeAnswer }

func (a *Answer) layout(c *wire.Codec) {
	wire.Uint(c, &a.ID)
	layoutError(c, &a.Err)
	wire.List(c, &a.Results, anyCount, func(result *int64, c *wire.Codec) { c.Int(result) })
}

// An error is its code, which is empty for none, and then its detail and limit.
func layoutError(c *wire.Codec, err **fault.Error) {
	var e fault.Error
	if *err != nil {
		e = **err
	}
	if c.Text((*string)(&e.Code)); e.Code == "" {
		return
	}
	c.Text(&e.Detail)
	c.Text(&e.Limit)
	if c.Reading() {
		*err = &e
	}
}
