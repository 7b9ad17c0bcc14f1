package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/bots"
	"github.com/tandem/tandem/examples/arcade/games"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/server"
	"github.com/tandem/tandem/webtransport"
)

// Bots whom nobody watches play in long frames, which costs far less.
const watchedFrame, unwatchedFrame = time.Second / 60, kit.LongestFrame * 9 / 10

// An arcade is a server and its bots.
type arcade struct {
	server  *server.Server
	stop    func()
	playing sync.WaitGroup
}

func open(o options, pages http.Handler, out io.Writer) (*arcade, error) {
	hosted := games.ByID(o.headlessHost)
	if o.headlessHost != "" && hosted == nil {
		var ids []string
		for _, game := range games.All {
			ids = append(ids, game.ID)
		}
		return nil, fmt.Errorf("--headless-host: there is no game %q; there are %s", o.headlessHost, strings.Join(ids, ", "))
	}
	if _, _, err := net.SplitHostPort(o.listen); err != nil {
		return nil, fmt.Errorf("--listen: %q is not host:port; :%s serves every address of this machine", o.listen, defaultPort)
	}
	hostKey := rand.Text()
	srv, err := server.Start(server.Options{
		Listen: o.listen, Pages: pages, Origins: o.origins, WebTransport: webtransport.New(webtransport.Options{}),
		HostKeys: map[string]string{kit.App: hostKey},
	})
	if err != nil {
		return nil, fmt.Errorf("%w\nIf another arcade is running, end it, or pick a free port with --listen 127.0.0.1:0", err)
	}

	ctx, stop := context.WithCancel(context.Background())
	a := &arcade{server: srv, stop: stop}
	if hosted != nil {
		a.keep(ctx, bots.NewHosts(a.botOptions(hosted, o.brief, out), hostKey))
	}
	if !o.noBots {
		for _, game := range games.All {
			for _, mode := range game.EveryMode() {
				a.keep(ctx, bots.NewCrew(a.botOptions(game, o.brief, out), bots.RoomName(game, mode), mode))
			}
		}
	}
	return a, nil
}

func (a *arcade) botOptions(game *kit.Game, brief bool, out io.Writer) bots.Options {
	return bots.Options{
		Game: game, Brief: brief, Rand: mathrand.New(mathrand.NewPCG(mathrand.Uint64(), 0)),
		Connect: func(options tandem.Options) *tandem.Client {
			options.Network = a.server.Network()
			return tandem.Connect("", options)
		},
		Failed: func(err error) { fmt.Fprintln(out, err) },
	}
}

// A company is a crew of bots, or the headless hosts.
type company interface {
	Play(elapsed time.Duration)
	Watched() bool
	Close()
}

// keep gives a company its frames until ctx ends.
func (a *arcade) keep(ctx context.Context, c company) {
	a.playing.Go(func() {
		defer c.Close()
		start, clock := time.Now(), kit.NewFrameClock(0)
		for ctx.Err() == nil {
			now, frame := time.Since(start), unwatchedFrame
			if c.Play(clock.Tick(now)); c.Watched() {
				frame = watchedFrame
			}
			time.Sleep(now + frame - time.Since(start))
		}
	})
}

func (a *arcade) close() {
	a.stop()
	a.playing.Wait()
	a.server.Close()
}
