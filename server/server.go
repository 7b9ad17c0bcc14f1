// Package server is Tandem's room server as a library. It has no game code in it.
//
// A game embeds it to host on a LAN, or to play offline with no socket at all:
//
//	srv, err := server.Start(server.Options{})
//	client := tandem.Connect("", tandem.Options{Network: srv.Network()})
package server

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem/internal/bans"
	"github.com/tandem/tandem/internal/boards"
	"github.com/tandem/tandem/internal/cluster"
	"github.com/tandem/tandem/internal/keyfile"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/operate"
	"github.com/tandem/tandem/internal/relay"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/udp"
	"github.com/tandem/tandem/internal/websock"
	"github.com/tandem/tandem/internal/webtrans"
)

// Options configure a server. The zero value is one for offline play.
type Options struct {
	// Listen is the host:port to serve on, over both UDP and TCP. Port 0 picks a
	// free one. If it is empty, only clients in this process can connect.
	Listen string
	// LAN lets players on the same network find the server. With it, an empty Listen is
	// a free port on every address.
	LAN LAN
	// Data is a folder in which the server keeps its key. Without one it has a
	// new key each time that it starts.
	Data string
	// PublicAddress is the host:port at which players reach this server, if that is not Listen.
	PublicAddress string
	// PublicURL is the https://host/prefix at which they reach it over TLS, if they can.
	PublicURL string
	// TLS, if set, has the TCP port speak HTTPS too.
	TLS *tls.Config
	// Store, from package natsstore, keeps saves, scores and running rooms. Without one,
	// all ends with the server. Close it after the server.
	Store Store
	// Region is this deployment's name, and Regions has the address of each by its name.
	Region  string
	Regions map[string]string
	// Log, if set, is told what an operator should know.
	Log *slog.Logger
	// Apps has settings by app id. With OnlyListedApps, no other app is served.
	Apps           map[string]App
	OnlyListedApps bool
	// Hooks are the studio's own checks.
	Hooks Hooks
	// RecordingBytes is the disk budget for the rooms that ask to be recorded, which
	// go to the folder recordings in Data. Zero is 1 GiB.
	RecordingBytes int64
	// OnlyHostsRecord lets only a client with its app's host key create a recorded room.
	OnlyHostsRecord bool
	// OnRecorded, if set, is told of each recording that ends, from any goroutine.
	// err says why if it ended before its room did.
	OnRecorded func(path string, err error)
	// Limits changes limits, by the names in docs/limits.md.
	Limits map[string]int
	// HostKeys has, by app, the secret that its headless hosts connect with.
	HostKeys map[string]string
	// Origins are the sites whose pages may connect, such as "https://game.example",
	// "*.game.example", "localhost:*" or "*". With none, pages from a loopback
	// address may. The server's own site and programs that are not browsers always may.
	Origins []string
	// TrustedProxies are the addresses or ranges whose X-Forwarded-For says which
	// address a WebSocket counts against.
	TrustedProxies []string
	// WebTransport, from package webtransport, gives browsers a faster way in than
	// WebSocket, on the same port.
	WebTransport WebTransport
	// Admin, from package admin, serves the dashboard, the admin API and metrics under /admin/.
	Admin Admin
	// Pages, if set, answers the HTTP requests that are not Tandem's own, so that one
	// port has a game's page and its server. A response has 2 minutes to leave.
	Pages http.Handler
	// Loops is how many cores run rooms. Zero is all of them.
	Loops int
}

const mostLoops = 256

// A Server runs rooms until it is closed. Any goroutine may use it.
type Server struct {
	node       *relay.Node
	cluster    *cluster.Node // nil without Options.Store
	key        udp.PublicKey
	started    time.Time
	listener   *listener // nil without Options.Listen
	tlsGate    *tlsGate
	acceptor   *websock.Acceptor
	quic       webtrans.Listener // nil without Options.WebTransport
	offers     http.Handler
	pages      http.Handler
	runners    []*runner
	locals     locals
	recordings recordings
	store      store.Store
	boards     *boards.Boards
	bans       *bans.List
	log        *slog.Logger
	// life ends when the loops have stopped, and with it the jobs.
	life context.Context
	end  func()
	jobs sync.WaitGroup

	// attaching keeps a WebSocket from starting a session that Close would miss.
	attaching sync.Mutex
	stopping  atomic.Bool
	running   sync.WaitGroup
	closed    sync.Once
}

// Start starts a server. It takes players as soon as Start returns.
func Start(options Options) (*Server, error) {
	set, err := limits.Changed(options.Limits)
	if err != nil {
		return nil, err
	}
	if options.Loops < 0 || options.Loops > mostLoops {
		return nil, fmt.Errorf("the number of loops is %d, but must be from 0 to %d", options.Loops, mostLoops)
	}
	if options.Loops == 0 {
		options.Loops = min(runtime.GOMAXPROCS(0), mostLoops)
	}
	if err := options.LAN.check(); err != nil {
		return nil, err
	}
	if options.LAN != (LAN{}) && options.Listen == "" {
		options.Listen = ":0"
	}

	s := &Server{started: time.Now(), store: options.store(), log: options.Log}
	s.life, s.end = context.WithCancel(context.Background())
	if options.Admin != nil {
		s.store = options.Admin.(operate.Plugin).Meter(s.store)
	}
	if s.log == nil {
		s.log = slog.New(slog.DiscardHandler)
	}
	if options.Listen != "" {
		if s.listener, err = listen(options.Listen); err != nil {
			return nil, err
		}
	}
	if err := s.build(options, set); err != nil {
		s.boards.Close()
		s.end()
		s.jobs.Wait()
		s.listener.close()
		return nil, err
	}
	for _, r := range s.runners {
		s.running.Go(r.run)
	}
	s.jobs.Go(s.enforceBans)
	s.jobs.Go(s.sweepGhosts)
	if s.listener != nil {
		s.listener.serve(s.routes(options), options.TLS, s.tlsGate, s.log)
	}
	if err := s.showOnLAN(options); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Server) build(options Options, set *limits.Set) error {
	key, err := keyfile.Load(options.Data)
	if err != nil {
		return err
	}
	sockets, err := s.socketConfig(options, key, set)
	if err != nil {
		return err
	}
	s.acceptor = websock.NewAcceptor(sockets)
	s.tlsGate = &tlsGate{limits: set, proxies: sockets.Proxies, now: s.now}
	if err := s.recordings.open(options); err != nil {
		return err
	}
	config := relay.Config{Key: key, Limits: set, Rand: rand.Reader, HostKeys: options.HostKeys, Observe: s.recordings.observe, Store: s.store}
	config.Region, config.WallTime, config.OnlyHostsRecord = options.Region, time.Now, options.OnlyHostsRecord
	if config.Regions, err = listRegions(options); err != nil {
		return err
	}
	door, err := s.openDoor(options, set)
	if err != nil {
		return err
	}
	if err := s.openBoards(options, set, door); err != nil {
		return err
	}
	config.Door, config.Boards = door, s.boards
	for i := range options.Loops {
		s.runners = append(s.runners, newRunner(s, i, options.Loops))
		config.Shells = append(config.Shells, s.runners[i])
	}
	s.key = key.Public()
	if config.Cluster, err = s.clusterConfig(options); err != nil {
		return err
	}
	joining, cancel := context.WithTimeout(s.life, jobTimeout)
	defer cancel()
	if s.node, err = relay.NewNode(joining, config); err != nil {
		return err
	}
	if s.cluster = s.node.Cluster(); s.cluster != nil {
		s.jobs.Go(func() {
			<-s.life.Done()
			s.cluster.Stop()
		})
	}
	if s.pages, err = s.plugInAdmin(options, sockets); err != nil {
		return err
	}
	s.offers, err = s.plugIn(options.WebTransport, sockets)
	return err
}

// Addr is the host:port that the server listens on, or empty if it has no socket.
func (s *Server) Addr() string {
	if s.listener == nil {
		return ""
	}
	return s.listener.tcp.Addr().String()
}

// Key is the server's public key. A client that connects to host:port#KEY trusts
// no other server.
func (s *Server) Key() string { return s.key.String() }

// Stats are a server's counters.
type Stats struct {
	Sessions, Rooms int
	// Dropped counts unreliable frames that were over their sender's rate.
	Dropped uint64
}

// Stats reads the counters.
func (s *Server) Stats() Stats { return Stats(s.node.Stats()) }

// Close tells every client that the server is shutting down, and stops it.
func (s *Server) Close() {
	s.closed.Do(func() {
		s.attaching.Lock()
		s.stopping.Store(true)
		s.attaching.Unlock()
		for _, r := range s.runners {
			r.mailbox.post(new(batch))
		}
		s.running.Wait()
		s.end()
		s.jobs.Wait()
		s.boards.Close()
		s.node.Shutdown(s.now())
		for _, r := range s.runners {
			r.flush()
		}
		s.listener.closeTCP()
		s.closeSockets()
		s.listener.close()
		s.recordings.wait()
	})
}

func (s *Server) now() time.Duration { return time.Since(s.started) }
