package front

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/examples/arcade/kit"
)

// A Wish is a way into a room.
type Wish struct {
	How How
	// Game and Mode are for all but Join, and Code is for that alone. It may be a link.
	Game       *kit.Game
	Mode, Code string
	// Hidden keeps a created room out of the list.
	Hidden bool
	// Load and Saved are a saved game for the room to start from.
	Load  string
	Saved []byte
}

// A How is a kind of wish.
type How int

// The kinds.
const (
	Quick How = iota
	Create
	Join
	Offline
)

// timeToReload is how long a new room outlives its last player, whose link may be on its way to friends.
const timeToReload = 20 * time.Second

var (
	errNoSuchGame = errors.New("that room plays a game that this page does not have")
	errNotACode   = errors.New("that is no room's code")
)

// A visit is one client's way into a room, and its stay there.
type visit struct {
	app     *App
	client  *tandem.Client
	offline *offline
	err     error

	game    *kit.Game
	room    *tandem.Room
	party   *kit.Party
	session kit.Session
	// playing is set once the session has had a frame, and played is the sum of their lengths.
	playing bool
	played  time.Duration

	chat, toasts feed
	meter        meter
	link         string
}

func newVisit(a *App, wish Wish) *visit {
	v := &visit{app: a, link: Links[0], chat: feed{most: keptChat, shown: chatShown}, toasts: feed{most: keptToasts, shown: toastShown}}
	if wish.How == Join && (wish.Code == "" || len(wish.Code) > longestCode) {
		v.err = errNotACode
		return v
	}
	options := a.clientOptions()
	if wish.How == Offline {
		if v.offline, v.err = startOffline(a, wish); v.err != nil {
			return v
		}
		options.Network, options.Transport = v.offline.server.Network(), tandem.BestTransport
	}
	v.client = a.options.Connect(a.server(), options)
	v.ask(wish).Then(func(room *tandem.Room, err error) {
		if v.err = err; err == nil {
			v.err = v.start(room)
		}
	})
	return v
}

func (v *visit) ask(wish Wish) *tandem.RequestFor[*tandem.Room] {
	var room tandem.RoomOptions
	if wish.How != Join {
		room = wish.Game.RoomOptions(wish.Mode)
		room.Load, room.Saved = wish.Load, wish.Saved
	}
	room.Players = v.app.couch.Names(v.app.name)
	switch wish.How {
	case Join:
		return v.client.Join(wish.Code, room)
	case Create:
		room.Hidden, room.With = wish.Hidden, append(room.With, maker.With(v.app.name))
		room.Linger = timeToReload
		return v.client.Create("", room)
	case Offline:
		return v.client.JoinOrCreate(offlineRoom, room)
	default:
		return v.client.QuickJoin(room)
	}
}

func (v *visit) start(room *tandem.Room) (err error) {
	a := v.app
	if v.room, v.game = room, a.game(kit.GameID.Get(room)); v.game == nil {
		return errNoSuchGame
	}
	a.last.Mode = kit.Mode.Get(room)
	v.party = kit.NewParty(a.couch, room)
	v.listen()
	v.listenForSaves()
	if a.last.How == Create {
		maker.Set(room, a.name) // a save has the name of its day
		makerAccount.Set(room, room.Self().Account())
	}
	v.session, err = v.game.Start(room, kit.Setup{Rand: a.options.Rand, Store: a.options.Store, Brief: a.address.brief})
	return err
}

func (v *visit) listen() {
	kit.Chat.Handle(v.room, func(from tandem.Peer, text string) {
		line := Line{Name: cmp.Or(clean(from.Name(), longestName), "Somebody")}
		if players := from.Players(); len(players) > 0 {
			line = lineAbout(players[0], "")
		}
		if line.Text = clean(text, longestLine); line.Text != "" {
			v.chat.add(v.app.now, line)
		}
	})
	tandem.On(v.room, func(e tandem.PlayerJoined) {
		if !v.room.CatchingUp() {
			v.toast(Line{Name: clean(e.Player.Name(), longestName+2), Text: pick(e.Player.Mine(), "dropped in", "joined")})
		}
	})
	tandem.On(v.room, func(e tandem.PlayerLeft) {
		v.toast(Line{Name: clean(e.Player.Name(), longestName+2), Text: pick(e.Player.Mine(), "dropped out", "left")})
	})
}

func (v *visit) toast(line Line) { v.toasts.add(v.app.now, line) }

func (v *visit) frame(elapsed time.Duration, events []couch.Event, pointer kit.Pointer) error {
	if v.err != nil {
		return v.err
	}
	// The Poll that ends a join returns before the room's first events.
	started := v.session != nil
	if v.client.Poll(); v.err != nil || !started {
		return v.err
	}
	if err := cmp.Or(v.room.Err(), v.useLink(v.app.link)); err != nil {
		return err
	}
	if err := v.party.Sync(); err != nil {
		v.toast(Line{Text: pick(errors.Is(err, tandem.ErrRoomFull), "There is no seat for another player", detailOf(err))})
	}
	v.tellOf(events)
	if err := v.session.Update(kit.Frame{Elapsed: elapsed, Controls: v.party.Controls(), Pointer: pointer}); err != nil {
		return err
	}
	v.client.Flush()
	v.playing, v.played = true, v.played+elapsed
	v.meter.sample(v.app.now, v.client)
	if v.offline != nil {
		return v.offline.play(elapsed)
	}
	return nil
}

func (v *visit) tellOf(events []couch.Event) {
	for _, event := range events {
		seat := v.party.Seat(event.Player)
		if left, _ := event.Player.Waiting(); event.Kind == couch.Unplugged {
			v.toast(lineAbout(seat, fmt.Sprintf("is unplugged, and has %.0f s to come back", left.Seconds())))
		} else if device := event.Player.Device(); event.Kind == couch.PickedUp && device != leftKeys && device != rightKeys {
			v.toast(lineAbout(seat, "has picked up a pad"))
		}
	}
}

func (v *visit) close() {
	if v.client != nil {
		_ = v.useLink(Links[0]) // a page that is closing would take a delayed goodbye with it
		v.client.Close()
	}
	if v.offline != nil {
		v.offline.close()
	}
}

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
