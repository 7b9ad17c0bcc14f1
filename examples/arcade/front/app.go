// Package front is the arcade's front end without its browser: the menu, a stay in a room, and all that
// the page shows of them. Package web gives it frames and clicks.
package front

import (
	"cmp"
	"math/rand/v2"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/examples/arcade/kit"
)

// Options are what the front end needs of its surroundings.
type Options struct {
	// Location is the page's URL.
	Location string
	Games    []*kit.Game
	Store    kit.Store
	Rand     *rand.Rand
	// Connect is tandem.Connect, or the simulator's.
	Connect func(address string, options tandem.Options) *tandem.Client
}

// An App is the front end of one page.
type App struct {
	options Options
	address address
	name    string
	couch   *couch.Couch
	now     time.Duration
	clock   *kit.FrameClock
	link    string

	lobby   lobby
	regions regions
	// visit is nil in the menu.
	visit *visit
	// last is the latest wish, and trouble what came of it if it failed.
	last    Wish
	trouble *Notice
}

var firstNames = []string{"Otter", "Finch", "Gecko", "Heron", "Lynx", "Moth", "Newt", "Puffin", "Vole", "Wren", "Yak", "Koi"}

// New starts at the menu, or on the way into the room that the URL names.
func New(options Options) *App {
	sofa, _ := couch.New(couch.Options{KeyMaps: keyMaps}) // only numbers can be wrong
	a := &App{options: options, couch: sofa, clock: kit.NewFrameClock(0), link: Links[0]}
	a.name = cmp.Or(clean(string(options.Store.Load("name")), longestName), firstNames[options.Rand.IntN(len(firstNames))])
	a.regions.choice = string(options.Store.Load("region"))
	var err error
	if a.address, err = parseAddress(options.Location); err != nil {
		a.trouble = &Notice{Kind: "error", Heading: "This link has a mistake", Detail: sentence(err.Error()), Ways: []Way{ToMenu}}
	} else if a.address.room != "" {
		a.Enter(Wish{How: Join, Code: a.address.room})
	}
	return a
}

// Name is the player's.
func (a *App) Name() string { return a.name }

// Rename remembers a name for the next room. An empty one changes nothing.
func (a *App) Rename(name string) {
	if name = clean(name, longestName); name != "" {
		a.name = name
		a.options.Store.Save("name", []byte(name))
	}
}

// Frame runs one, at a time on any steady clock.
func (a *App) Frame(now time.Duration, devices couch.Devices, pointer kit.Pointer) {
	a.now = now
	elapsed := a.clock.Tick(now)
	devices.Keys = lendArrows(a.couch, devices.Keys)
	events := a.couch.Update(now, devices)
	if a.visit == nil {
		a.lobby.poll(a)
		return
	}
	if err := a.visit.frame(elapsed, events, pointer); err != nil {
		a.fail(err)
	}
}

// Draw draws the game, and reports whether there is one.
func (a *App) Draw(c *kit.Canvas) bool {
	if a.Playing() {
		a.visit.session.Draw(c)
	}
	return a.Playing()
}

// Playing reports whether a game is under way.
func (a *App) Playing() bool { return a.visit != nil && a.visit.playing }

// Enter sets out for a room.
func (a *App) Enter(wish Wish) {
	a.Leave()
	a.lobby.close()
	wish.Code = codeIn(wish.Code)
	a.last, a.visit = wish, newVisit(a, wish)
}

// Leave goes back to the menu.
func (a *App) Leave() {
	if a.visit != nil {
		a.visit.close()
	}
	a.visit, a.trouble = nil, nil
}

func (a *App) fail(err error) {
	v := a.visit
	if v.game != nil {
		a.last.Game = v.game
	}
	if v.room != nil && a.last.How == Create { // its friends may still be there
		a.last.How, a.last.Code = Join, v.room.Code()
	}
	a.Leave()
	a.trouble = explain(err, a.last, v.playing)
}

// Take follows one of a notice's ways on.
func (a *App) Take(way Way) {
	switch wish := a.last; way {
	case TryAgain:
		a.Enter(wish)
	case AnotherRoom:
		a.Enter(Wish{How: Quick, Game: wish.Game, Mode: wish.Mode})
	case GoOffline:
		a.Enter(Wish{How: Offline, Game: wish.Game, Mode: wish.Mode})
	default:
		a.Leave()
	}
}

// Hide says that there will be no frames for a while. A host passes its role on now, which spares the
// others the 3 s that the server would wait.
func (a *App) Hide() {
	if !a.Playing() {
		return
	}
	// A bad link runs on timers, which a hidden page hardly has. The next frame brings it back.
	a.visit.err = a.visit.useLink(Links[0])
	room := a.visit.room
	if !room.IsHost() || a.visit.offline != nil { // its bots stop with the page
		return
	}
	for _, peer := range room.Peers() {
		if peer != room.Self() && !peer.Away() && len(peer.Players()) > 0 {
			room.HandOver(peer)
			a.visit.client.Flush()
			return
		}
	}
}

// Say sends a line of chat.
func (a *App) Say(line string) {
	if line = clean(line, longestLine); line != "" && a.Playing() {
		kit.Chat.Send(a.visit.room, tandem.All, line)
	}
}

// Location is the URL that brings the page back to where it is.
func (a *App) Location() string {
	if a.Playing() && a.visit.offline == nil {
		return a.address.to(a.visit.room.Code())
	}
	return a.MenuLocation()
}

// MenuLocation is the menu's URL.
func (a *App) MenuLocation() string { return a.address.to("") }

// Follow goes to the room that a URL of this page names, or else to the menu, as for the Back button.
func (a *App) Follow(location string) {
	if to, _ := parseAddress(location); to.room != "" { // New has told of any mistake
		a.Enter(Wish{How: Join, Code: to.room})
	} else {
		a.Leave()
	}
}

func (a *App) clientOptions() tandem.Options {
	options := kit.ClientOptions(a.name, a.address.brief)
	options.Transport = a.address.transport
	options.Identity = kit.Identity(a.options.Store)
	return options
}

func (a *App) game(id string) *kit.Game {
	for _, game := range a.options.Games {
		if game.ID == id {
			return game
		}
	}
	return nil
}
