package relay

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/login"
	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/protocol"
)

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
	visitor := login.Visitor{
		App: hello.App, Version: hello.Version, Name: hello.Name, From: s.origin, HasHostKey: hello.HostKey != "",
		Identity: cmp.Or(hello.Identity, string(hello.Token[:])), Token: hello.Login,
	}
	s.hello, s.account = hello, login.Anonymous(visitor)
	door := s.loop.node.door
	if door == nil || hello.Resumes {
		s.continueHello(now)
		return nil
	}
	var account login.Account
	var refused *fault.Error
	s.waiting = true
	s.await(func(ctx context.Context) { account, refused = door.Admit(ctx, visitor) }, func(s *Session) {
		if s.account, s.waiting = account, false; refused != nil {
			s.hello = nil
			s.link.Close(refused)
		}
	})
	return nil
}

func (n *Node) isHostKey(app, key string) bool {
	given, wanted := sha256.Sum256([]byte(key)), sha256.Sum256([]byte(n.hostKeys[app]))
	return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}

// continueHello starts or resumes a session. It leaves the Hello pending if the
// one to resume is on another loop.
func (s *Session) continueHello(now time.Duration) {
	hello := s.hello
	old, err := s.loop.node.claimToken(s, hello)
	if old != nil && old.Owner() != s.loop.index {
		return
	}
	s.hello = nil
	switch {
	case err != nil:
		s.link.Close(err)
		return
	case old == nil:
		s.mayHost, s.token = hello.HostKey != "", hello.Token
		s.seeker = lobby.Seeker{App: lobby.App{ID: hello.App, Version: hello.Version}, Origin: s.origin}
	case hello.Link <= old.linkNumber:
		s.link.Close(fault.New(fault.Unreachable, "the session has moved to a newer link"))
		return
	case hello.Skipped > old.tally.Count() || hello.Received < old.log.First() || !old.log.Confirm(hello.Received):
		s.hangUp("its hello does not fit the session that it resumes")
		return
	default:
		s.takeOver(now, old)
		s.repeats = s.tally.Count() - hello.Skipped
	}
	s.helloBy, s.linkNumber = lane.Never, hello.Link
	s.link.Write(protocol.Append(nil, &protocol.Welcome{
		Features: hello.Features & protocol.Supported,
		Pong:     protocol.Pong{Pinged: hello.Sent, Received: now, Sent: now},
		Limits:   *s.limits(),
		Account:  s.account.ID, Region: s.loop.node.region, Regions: s.loop.node.regions,
	}))
	s.log.Replay(s.link)
}

func errExpired() *fault.Error {
	return fault.New(fault.Expired, "the server no longer holds this session: it was away too long, or the server has restarted; connect again")
}

// takeOver moves a session's standing to this link. Its peers see nothing of it.
func (s *Session) takeOver(now time.Duration, old *Session) {
	old.loop = s.loop // it may have been handed over and not yet adopted
	s.standing, old.standing = old.standing, standing{}
	if s.tasks != nil {
		s.tasks.passTo(s)
	}
	if s.room != nil {
		s.room.replace(old, s)
	}
	s.outbox.LoseAll()
	s.released = true
	s.tally.Retell()
	s.loop.node.setToken(s)

	old.link.Close(fault.New(fault.Unreachable, "the session has moved to a newer link"))
	old.link.Flush(now, old, s.loop.shell)
	old.retire()
}

// claimToken returns the session that has the Hello's token. If there is none and
// the Hello starts one, s now has it.
func (n *Node) claimToken(s *Session, hello *protocol.Hello) (*Session, *fault.Error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if old := n.byToken[hello.Token]; old != nil {
		return old, nil
	}
	if hello.Resumes {
		return nil, errExpired()
	}
	err := n.checkCounts(len(n.byToken), n.startedBy[s.origin], s.origin)
	if err == nil {
		n.byToken[hello.Token] = s
		n.startedBy[s.origin]++
	}
	return nil, err
}

func (n *Node) ownerOf(token protocol.Token, otherwise int) int {
	n.mu.Lock()
	defer n.mu.Unlock()
	if s := n.byToken[token]; s != nil {
		return s.Owner()
	}
	return otherwise
}

func (n *Node) setToken(s *Session) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.byToken[s.token] = s
}

func (n *Node) forgetToken(s *Session) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.byToken[s.token] == s {
		delete(n.byToken, s.token)
		n.startedBy.remove(s.seeker.Origin)
	}
}
