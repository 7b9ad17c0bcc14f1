package relay

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/login"
	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/resend"
	"github.com/tandem/tandem/internal/wire"
)

// A pendingHello is on its way to the session that it resumes, or waits for the door or the store.
type pendingHello struct {
	*protocol.Hello
	digest             digest
	since              time.Duration
	caughtUp, admitted bool
}

func (s *Session) greet(now time.Duration, hello *protocol.Hello) *fault.Error {
	l := s.limits()
	for _, err := range []*fault.Error{
		name.Check(l, "app's id", hello.App),
		name.CheckOptional(l, "app's version", hello.Version),
		name.CheckOptional(l, "peer's name", hello.Name),
	} {
		if err != nil {
			return err
		}
	}
	if hello.HostKey != "" && !s.loop.node.isHostKey(hello.App, hello.HostKey) {
		return fault.New(fault.Unauthorized, "that is not the host key of app %q; the server's host_keys has it", hello.App)
	}
	if hello.Queued < hello.Skipped {
		return fault.New(fault.Protocol, "the hello's counts do not fit each other")
	}
	s.hello = &pendingHello{Hello: hello, digest: digestOf(hello.Token), since: now}
	s.continueHello(now)
	return nil
}

func (n *Node) isHostKey(app, key string) bool {
	given, wanted := sha256.Sum256([]byte(key)), sha256.Sum256([]byte(n.hostKeys[app]))
	return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}

// continueHello starts or resumes a session, or leaves the Hello pending.
func (s *Session) continueHello(now time.Duration) {
	hello, node := s.hello, s.loop.node
	old := node.tenantOf(hello.digest)
	if old != nil && old.Owner() != s.loop.index {
		s.moveTo = node.Loops[old.Owner()]
		return
	}
	if old != nil {
		old.loop = s.loop // it may have been handed over and not yet adopted
		if !old.outlived(hello.Hello) {
			s.resume(now, old)
			return
		}
		old.link.Close(errNewerLink())
		old.end(now)
	}
	switch {
	case hello.Resumes && !s.seek(now):
	case node.draining.Load():
		s.turnAway(now)
	case hello.admitted || s.admit():
		s.begin(now)
	}
}

// admit reports whether the session has its account. If not, it waits for the door.
func (s *Session) admit() bool {
	hello, door := s.hello, s.loop.node.door
	visitor := login.Visitor{
		App: hello.App, Version: hello.Version, Name: hello.Name, From: s.origin, HasHostKey: hello.HostKey != "",
		Identity: cmp.Or(hello.Identity, hex.EncodeToString(hello.Token[:])), Token: hello.Login,
	}
	if s.account = login.Anonymous(visitor); door == nil {
		return true
	}
	var account login.Account
	var refused *fault.Error
	s.waiting = true
	s.await(func(ctx context.Context) { account, refused = door.Admit(ctx, visitor) }, func(s *Session) {
		if s.account, s.waiting, hello.admitted = account, false, true; refused != nil {
			s.refuseHello(refused)
		}
	})
	return false
}

// begin starts a session, whose counts go on from any that it has had on other nodes.
func (s *Session) begin(now time.Duration) {
	hello, node := s.hello, s.loop.node
	s.token, s.mayHost = hello.digest, hello.HostKey != ""
	s.seeker = lobby.Seeker{App: lobby.App{ID: hello.App, Version: hello.Version}, Origin: s.origin}
	if claimed, err := node.claimToken(s); err != nil {
		s.refuseHello(err)
		return
	} else if !claimed {
		s.retryAt = now
		return
	}
	s.tenure = node.newTenure()
	if s.clockID = s.tenure; hello.Resumes {
		s.startOver(now)
		return
	}
	if len(hello.Ticket) > 0 {
		s.ticket = new(ticket)
		if wire.Decode(hello.Ticket, s.ticket.layout) != nil {
			s.ticket = nil
		}
	}
	s.log, s.tally = resend.LogFrom(hello.Received), resend.TallyFrom(hello.Skipped)
	s.welcome(now)
}

func (s *Session) welcome(now time.Duration) {
	hello, node := s.hello, s.loop.node
	s.hello, s.helloBy, s.linkNumber = nil, lane.Never, hello.Link
	welcome := &protocol.Welcome{
		Features: hello.Features & protocol.Supported,
		Pong:     protocol.Pong{Pinged: hello.Sent, Received: hello.since + s.skew, Sent: now + s.skew},
		Limits:   *s.limits(),
		Tenure:   s.tenure, Clock: s.clockID,
		Account: s.account.ID, Region: node.regions.Here, Regions: node.regions.All,
	}
	if node.cluster != nil {
		welcome.Nodes = s.nameStandbys(now, welcome.Features)
	}
	s.link.Write(protocol.Append(nil, welcome))
}

func (s *Session) refuseHello(why *fault.Error) {
	s.hello = nil
	s.link.Close(why)
}
