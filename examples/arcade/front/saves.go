package front

import (
	"errors"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
)

// Each game and mode has one slot on the server, and one in the page's own store for offline play.
// Only the host can save, and the slot is the maker's, so the maker asks whoever is host.
var (
	makerAccount = tandem.RoomProperty[string]("maker's account")
	saveWanted   = tandem.Message[struct{}]("save wanted")
	saveEnded    = tandem.Message[string]("save ended")
)

func slotOf(game *kit.Game, mode string) string { return game.ID + "/" + mode }

func offlineKey(game *kit.Game, mode string) string { return "save/" + slotOf(game, mode) }

// A SavedGame is one that the menu offers to continue.
type SavedGame struct {
	Game *kit.Game
	Mode string
	// When is zero for one that was played Offline.
	When    time.Time
	Offline bool
}

// SavedGames are this player's, those on the server first.
func (a *App) SavedGames() []SavedGame {
	var online, offline []SavedGame
	for _, game := range a.options.Games {
		if !game.Saves {
			continue
		}
		for _, mode := range game.EveryMode() {
			for _, save := range a.lobby.saves {
				if save.Slot == slotOf(game, mode) {
					online = append(online, SavedGame{Game: game, Mode: mode, When: save.When})
				}
			}
			if len(a.options.Store.Load(offlineKey(game, mode))) > 0 {
				offline = append(offline, SavedGame{Game: game, Mode: mode, Offline: true})
			}
		}
	}
	return append(online, offline...)
}

// Continue starts a room from a saved game.
func (a *App) Continue(save SavedGame, hidden bool) {
	if save.Offline {
		a.Enter(Wish{How: Offline, Game: save.Game, Mode: save.Mode, Saved: a.options.Store.Load(offlineKey(save.Game, save.Mode))})
	} else {
		a.Enter(Wish{How: Create, Game: save.Game, Mode: save.Mode, Hidden: hidden, Load: slotOf(save.Game, save.Mode)})
	}
}

// Export has keep called with a saved game as a file, now or in a later frame.
func (a *App) Export(save SavedGame, keep func(name string, file []byte)) {
	name := save.Game.ID + "-" + save.Mode + ".tandemsave"
	if save.Offline {
		keep(name, a.options.Store.Load(offlineKey(save.Game, save.Mode)))
		return
	}
	if a.lobby.client == nil {
		return // the menu says that the server does not answer
	}
	a.lobby.client.ExportSave(slotOf(save.Game, save.Mode)).Then(func(file []byte, err error) {
		if err == nil {
			keep(name, file)
		} else if !errors.Is(err, tandem.ErrOutcomeUnknown) { // as when the player has left the menu
			a.trouble = &Notice{Kind: "error", Heading: "There is no file", Detail: detailOf(err), Ways: []Way{ToMenu}}
		}
	})
}

// Import continues a file offline.
func (a *App) Import(file []byte) {
	for _, game := range a.options.Games {
		if game.Saves {
			a.Enter(Wish{How: Offline, Game: game, Saved: append([]byte{}, file...)})
			return
		}
	}
}

func (v *visit) maySave() bool {
	return v.game.Saves && (v.offline != nil || makerAccount.Get(v.room) == v.room.Self().Account())
}

// Save saves the game under way, if it is this player's, and says how that went.
func (a *App) Save() {
	if !a.Playing() || !a.visit.maySave() {
		return
	}
	v := a.visit
	if v.offline == nil {
		saveWanted.Send(v.room, tandem.Host, struct{}{})
		return
	}
	v.room.Export().Then(func(file []byte, err error) {
		if err == nil {
			a.options.Store.Save(offlineKey(v.game, kit.Mode.Get(v.room)), file)
		}
		v.toast(Line{Text: wordsForSave(err)})
	})
}

func (v *visit) listenForSaves() {
	saveWanted.Handle(v.room, func(from tandem.Peer, _ struct{}) {
		if v.room.IsHost() && from.Account() == makerAccount.Get(v.room) {
			v.room.Save(slotOf(v.game, kit.Mode.Get(v.room))).Then(func(err error) { saveEnded.Send(v.room, tandem.All, wordsForSave(err)) })
		}
	})
	saveEnded.Handle(v.room, func(from tandem.Peer, words string) {
		if from == v.room.Host() {
			v.toast(Line{Text: clean(words, longestLine)})
		}
	})
}

func wordsForSave(err error) string {
	if err != nil {
		return "Not saved. " + detailOf(err)
	}
	return "The game is saved"
}
