package server

import (
	"context"
	"fmt"
	"time"

	"github.com/tandem/tandem/internal/bans"
	"github.com/tandem/tandem/internal/door"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/relay"
)

// A session that is logging in, changing loops or coming from another node can miss a new
// ban's sweep. So there is another soon after, and more while any ban holds.
const (
	secondSweep = time.Second
	laterSweeps = 30 * time.Second
)

func (s *Server) openDoor(options Options, set *limits.Set) (_ *door.Door, err error) {
	if s.bans, err = bans.Open(s.life, s.store, s.log); err != nil {
		return nil, fmt.Errorf("cannot read the bans: %w", err)
	}
	s.jobs.Go(func() {
		<-s.life.Done()
		s.bans.Close()
	})
	apps := map[string]door.App{}
	for id, app := range options.Apps {
		apps[id] = door.App{Secrets: app.LoginSecrets, Keys: app.LoginKeys, Issuer: app.LoginIssuer, Audience: app.LoginAudience, RequireLogin: app.RequireLogin}
	}
	return door.New(options.Hooks.guard(door.Config{Apps: apps, OnlyListed: options.OnlyListedApps, Limits: set, Bans: s.bans, Log: s.log}))
}

// enforceBans ends the sessions of banned players, until the server stops.
func (s *Server) enforceBans() {
	var again <-chan time.Time
	for {
		select {
		case <-s.life.Done():
			return
		case <-s.bans.Added():
			again = time.After(secondSweep)
		case <-again:
			ctx, cancel := context.WithTimeout(s.life, jobTimeout)
			_ = s.bans.Prune(ctx, time.Now()) // the next sweep tries again
			if cancel(); s.bans.Len() > 0 {
				again = time.After(laterSweeps)
			}
		}
		now := time.Now()
		s.onLoops(func(loop int) {
			s.node.Loops[loop].Dismiss(func(who relay.Guest) *fault.Error { return s.bans.Check(now, who.App, who.Account.ID, who.From) })
		})
	}
}
