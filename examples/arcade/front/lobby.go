package front

import (
	"cmp"
	"slices"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
)

const lobbyRetry = 3 * time.Second

// maker is the name of whoever created a room from the menu.
var maker = tandem.RoomProperty[string]("maker", tandem.Listed)

// A Lobby is the live room list.
type Lobby struct {
	// State is "connecting", "online" or "unreachable", for which Problem says why.
	State, Problem string
	Rooms          []Listing
}

// A Listing is one room of it.
type Listing struct {
	Game, Mode, Maker, Code string
	Players, Seats          int
	Open                    bool
}

// A lobby has a client while the menu shows, and gets another if the server goes.
type lobby struct {
	client  *tandem.Client
	server  string
	retryAt time.Duration
	shown   Lobby
	saves   []tandem.Save
}

// Lobby is the room list now.
func (a *App) Lobby() Lobby {
	shown := a.lobby.shown
	shown.State = cmp.Or(shown.State, "connecting")
	return shown
}

func (l *lobby) poll(a *App) {
	if l.client == nil {
		if a.now < l.retryAt {
			return
		}
		l.server = a.server()
		l.client = a.options.Connect(l.server, a.clientOptions())
		l.watch(a, l.client)
		a.regions.measure(l.client)
		l.client.Saves().Then(func(saves []tandem.Save, _ error) { l.saves = saves }) // without them, the rest of the menu works
	}
	if l.client.Poll(); l.client.Err() != nil {
		l.shown = Lobby{State: "unreachable", Problem: detailOf(l.client.Err())}
		l.client, l.retryAt = nil, a.now+lobbyRetry
		a.regions.all = nil // its own server may know of another that answers
	} else if l.server != a.server() {
		l.close()
	}
}

func (l *lobby) watch(a *App, client *tandem.Client) {
	client.WatchList(tandem.ListOptions{}, func(page tandem.Page, err error) {
		if err != nil {
			return
		}
		l.shown = Lobby{State: "online"}
		for _, game := range a.options.Games {
			for _, room := range page.Rooms {
				if id, _ := tandem.FromListing(kit.GameID, room); id == game.ID {
					l.shown.Rooms = append(l.shown.Rooms, listingOf(game, room))
				}
			}
		}
		// People's own rooms come first.
		slices.SortStableFunc(l.shown.Rooms, func(a, b Listing) int { return min(len(b.Maker), 1) - min(len(a.Maker), 1) })
	})
}

func listingOf(game *kit.Game, room tandem.Listing) Listing {
	mode, _ := tandem.FromListing(kit.Mode, room)
	name, _ := tandem.FromListing(maker, room)
	return Listing{
		Game: game.Title, Mode: clean(mode, 2*longestName), Maker: clean(name, longestName), Code: room.Code,
		Players: room.Players, Seats: room.MaxPlayers,
		Open: room.Players < room.MaxPlayers && !room.Closed && !room.HasPassword,
	}
}

func (l *lobby) close() {
	if l.client != nil {
		l.client.Close()
	}
	*l = lobby{}
}
