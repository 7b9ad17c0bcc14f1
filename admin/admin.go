// Package admin gives a server its dashboard, admin API, Prometheus metrics and profiles,
// under /admin/ on its own port and behind a token.
//
//	srv, err := server.Start(server.Options{Listen: ":7777", Admin: admin.New(admin.Options{Token: token})})
package admin

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem/internal/operate"
	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/server"
)

const shortestToken = 16

// Options configure the plug-in.
type Options struct {
	// Token is a secret of at least 16 characters. Whoever has it controls every node.
	Token string
}

// New returns the plug-in for one server's server.Options.Admin.
func New(options Options) server.Admin {
	return &service{token: options.Token, meter: newStoreMeter()}
}

// A service is the plug-in of one node.
type service struct {
	plug.IsAdmin
	operate.Host
	token    string
	meter    *storeMeter
	started  time.Time
	draining atomic.Bool
}

func (s *service) Meter(inner store.Store) store.Store { return meteredStore{inner, s.meter} }

func (s *service) Start(host operate.Host) (http.Handler, error) {
	if len(s.token) < shortestToken || strings.ContainsFunc(s.token, func(c rune) bool { return c <= ' ' || c > '~' }) {
		return nil, fmt.Errorf("the admin token must be at least %d ASCII characters, with no spaces", shortestToken)
	}
	s.Host, s.started = host, time.Now()
	stop, err := s.Store.Answer(askName(s.ID()), s.answerRemote)
	if err != nil {
		return nil, fmt.Errorf("cannot answer other nodes' dashboards: %w", err)
	}
	s.Go(func() {
		<-s.Life.Done()
		stop()
	})
	return s.handler(), nil
}
