package front

import (
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/bots"
	"github.com/tandem/tandem/server"
)

const offlineRoom = "offline"

// offline is a server inside the page, and its bots. The game cannot tell it from any other.
type offline struct {
	server *server.Server
	crew   *bots.Crew
	err    error
}

func startOffline(a *App, wish Wish) (*offline, error) {
	srv, err := server.Start(server.Options{})
	if err != nil {
		return nil, err
	}
	o := &offline{server: srv}
	o.crew = bots.NewCrew(bots.Options{
		Game: wish.Game, Brief: a.address.brief, Rand: a.options.Rand,
		Connect: func(options tandem.Options) *tandem.Client {
			options.Network = srv.Network()
			return a.options.Connect("", options)
		},
		Failed: func(err error) { o.err = err },
	}, offlineRoom, wish.Mode)
	return o, nil
}

func (o *offline) play(elapsed time.Duration) error {
	o.crew.Play(elapsed)
	return o.err
}

func (o *offline) close() {
	o.crew.Close()
	go o.server.Close() // it waits, which a browser's callback must not
}
