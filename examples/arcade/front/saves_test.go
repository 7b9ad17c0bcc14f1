package front

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
)

var progress = tandem.RoomProperty[int]("progress")

func TestTheMakerSavesWhoeverIsHostAndContinuesFromTheMenu(t *testing.T) {
	game.Saves = true
	defer func() { game.Saves = false }()
	w := newWorld(t)
	ada := w.host("Ada")
	bo := w.open("Bo", ada.Location())
	progress.Set(ada.visit.room, 7)
	ada.Hide()
	w.run(time.Second)
	if !bo.visit.room.IsHost() || bo.View().MaySave || !ada.View().MaySave {
		t.Fatalf("Ada sees %+v, and Bo %+v", ada.View(), bo.View())
	}

	ada.Save()
	w.run(time.Second)
	if !slices.ContainsFunc(ada.View().Toasts, func(l Line) bool { return l.Text == "The game is saved" }) {
		t.Errorf("Ada is told %+v", ada.View().Toasts)
	}
	ada.Leave()
	bo.Leave()
	w.run(time.Second)
	if len(ada.SavedGames()) != 1 || len(bo.SavedGames()) != 0 {
		t.Fatalf("Ada's menu has %+v, and Bo's %+v", ada.SavedGames(), bo.SavedGames())
	}

	var downloaded string
	ada.Export(ada.SavedGames()[0], func(_ string, file []byte) { downloaded = string(file) })
	if w.run(time.Second); !strings.HasPrefix(downloaded, "TNDMSAVE") {
		t.Errorf("the file is %q", downloaded)
	}
	ada.Rename("Adele")
	ada.Continue(ada.SavedGames()[0], false)
	if w.run(time.Second); progress.Get(ada.visit.room) != 7 || bo.Lobby().Rooms[1].Maker != "Adele" {
		t.Errorf("the progress is %d, and Bo sees %+v", progress.Get(ada.visit.room), bo.Lobby())
	}
}
