package front

import (
	"slices"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/bots"
	"github.com/tandem/tandem/examples/arcade/kit"
)

// A View is all that the page shows around a game's canvas.
type View struct {
	Title, Mode string
	// Code and Invitation are empty offline.
	Code, Invitation string
	Status, Clock    string
	People           []Person
	Scores           Scores
	Help             []Help
	Chat, Toasts     []Line
	MaySave          bool
	// Played is the time in all of the game's frames so far.
	Played time.Duration
}

// Scores are the scoreboard.
type Scores struct {
	Round   int
	Columns []string
	Rows    []Row
}

// A Row is one player's.
type Row struct {
	Person
	Cells []string
}

// Help is the controls on one kind of device: each one's keys, and what it does.
type Help struct {
	Colours  []string
	Controls [][2]string
}

// View is that of a game that is under way.
func (a *App) View() View {
	v := a.visit
	board := v.session.Board()
	view := View{
		Title: v.game.Title, Mode: clean(kit.Mode.Get(v.room), 2*longestName), Status: board.Status,
		Scores: Scores{Round: board.Round, Columns: slices.Clone(board.Columns)},
		Help:   v.help(), Chat: v.chat.at(a.now), Played: v.played, MaySave: v.maySave(),
		Toasts: slices.DeleteFunc(v.toasts.at(a.now), func(line Line) bool { return line.Old }),
	}
	if v.offline == nil {
		// A friend's browser may not have this one's transport.
		view.Code, view.Invitation = v.room.Code(), a.address.to(v.room.Code(), "via")
	}
	if board.Remaining > 0 {
		view.Clock = kit.Clock(board.Remaining)
	}
	for _, player := range v.room.Players() {
		view.People = append(view.People, v.person(player))
	}
	for _, line := range board.Lines {
		view.Scores.Rows = append(view.Scores.Rows, Row{v.person(line.Player), slices.Clone(line.Cells)})
	}
	return view
}

func (v *visit) person(player tandem.Player) Person {
	peer, unplugged := player.Peer(), false
	if local := v.party.Player(player); local != nil {
		_, unplugged = local.Waiting()
	}
	return Person{
		Name: clean(player.Name(), longestName+2), Colour: colourOf(player), Mine: player.Mine(),
		Away: peer.Away() || unplugged, Bot: bots.IsBot(peer),
		Host: peer.Exists() && peer == v.room.Host() && slices.Index(peer.Players(), player) == 0,
	}
}

func (v *visit) help() (all []Help) {
	for _, player := range v.room.Self().Players() {
		local := v.party.Player(player)
		if local == nil {
			continue
		}
		var controls [][2]string
		for _, pair := range v.game.Help {
			keys, known := labelsFor(local.Device())[pair[0]]
			controls = append(controls, [2]string{pick(known, keys, pair[0]), pair[1]})
		}
		same := slices.IndexFunc(all, func(h Help) bool { return slices.Equal(h.Controls, controls) })
		if same < 0 {
			same, all = len(all), append(all, Help{Controls: controls})
		}
		all[same].Colours = append(all[same].Colours, colourOf(player))
	}
	return all
}

// A Place is where this page shows a player, in the world's units.
type Place struct {
	Name string
	X, Y float64
}

// Places are those of a game that is a kit.Placer, for scripts that play the page.
func (a *App) Places() (places []Place) {
	placer, tells := a.visit.session.(kit.Placer)
	if !tells {
		return nil
	}
	for _, player := range a.visit.room.Players() {
		if at, shown := placer.Place(player); shown {
			places = append(places, Place{player.Name(), at.X, at.Y})
		}
	}
	return places
}
