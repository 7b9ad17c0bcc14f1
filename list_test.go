package tandem_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/tandemtest"
)

func roomNames(page tandem.Page) string {
	var list []string
	for _, listing := range page.Rooms {
		list = append(list, listing.Name)
	}
	return strings.Join(list, " ")
}

func listed(t *testing.T, client *tandemtest.Client, options tandem.ListOptions) string {
	t.Helper()
	return roomNames(result(t, client.List(options)))
}

func TestAListingShowsOnlyListedProperties(t *testing.T) {
	w := newWorld(t)
	ada := w.enter("Ada", "arena", tandem.RoomOptions{MaxPlayers: 4, Password: "x", With: with(mode.With("race"), level.With("ice"))})
	browser := w.connect("browser")
	look := func() tandem.Listing { return result(t, browser.List(tandem.ListOptions{})).Rooms[0] }
	l := look()
	same(t, "listing", []any{l.Code, l.Players, l.MaxPlayers, l.HasPassword}, []any{ada.Code(), 1, 4, true})
	shownMode, _ := tandem.FromListing(mode, l)
	_, levelShown := tandem.FromListing(level, l)
	same(t, "mode, and whether the level shows", []any{shownMode, levelShown}, []any{"race", false})

	mode.Delete(ada.Room)
	succeeds(t, tandem.RoomProperty[int]("lap", tandem.Listed, tandem.PerRound).Set(ada.Room, 2))
	same(t, "lap", shown(maps.Collect(look().Properties())["lap"]), "2")
	succeeds(t, ada.NextRound())
	same(t, "properties", len(maps.Collect(look().Properties())), 0)
}

func TestListsAreFiltered(t *testing.T) {
	w := newWorld(t)
	w.enter("a", "full", tandem.RoomOptions{MaxPlayers: 1, With: with(mode.With("race"), skill.With(1))})
	w.enter("b", "open", tandem.RoomOptions{With: with(mode.With("race"), skill.With(5))})
	succeeds(t, w.enter("c", "closed", tandem.RoomOptions{With: with(mode.With("tag"), skill.With(9))}).SetClosed(true))
	browser := w.connect("browser")
	for want, options := range map[string]tandem.ListOptions{
		"full open closed": {},
		"open":             {Joinable: true},
		"full open":        {Filter: []tandem.Condition{tandem.Equal(mode, "race")}},
		"open closed":      {Filter: []tandem.Condition{tandem.Between(skill, 5, 9)}},
		"":                 {Filter: []tandem.Condition{tandem.Equal(mode, "tag"), tandem.Between(skill, 0, 8)}},
	} {
		same(t, "rooms", listed(t, browser, options), want)
	}
	is(t, failure(browser.List(tandem.ListOptions{PageSize: -1})), tandem.ErrBadRequest)
}

func TestPagesSkipAndRepeatNothingAsRoomsComeAndGo(t *testing.T) {
	w := newWorld(t)
	hosts := map[string]*guest{}
	for _, name := range strings.Fields("a b c d e") {
		hosts[name] = w.enter(name, name, usual)
	}
	browser := w.connect("browser")
	var page tandem.Page
	turn := func() string {
		page = result(t, browser.List(tandem.ListOptions{PageSize: 2, After: page.Next}))
		return roomNames(page)
	}
	same(t, "page 1", turn(), "a b")
	succeeds(t, hosts["a"].Leave())
	succeeds(t, hosts["b"].Leave())
	w.enter("f", "f", usual)
	same(t, "page 2", turn(), "c d")
	same(t, "page 3", turn(), "e f")
	same(t, "next", page.Next, 0)
}

func TestAWatchIsShownEachChangeUntilItStops(t *testing.T) {
	w := newWorld(t)
	var pages []string
	stop := w.connect("browser").WatchList(tandem.ListOptions{}, func(page tandem.Page, err error) {
		check(t, err)
		pages = append(pages, roomNames(page))
	})
	w.settle()
	a := w.enter("a", "a", usual)
	w.settle()
	b := w.enter("b", "b", usual)
	w.settle()
	level.Set(a.Room, "not listed")
	w.enter("fan", "a", tandem.RoomOptions{Spectator: true})
	w.settle()
	a.SetHidden(true)
	w.settle()
	same(t, "pages", pages, []string{"", "a", "a b", "b"})

	pages = nil
	b.client.OnFrame(func() { skill.Set(b.Room, int(w.Now())) })
	w.Run(2 * time.Second)
	if len(pages) < 6 || len(pages) > 8 {
		t.Fatalf("a busy page was shown %d times in 2 s", len(pages))
	}
	stop()
	pages = nil
	w.Run(time.Second)
	same(t, "pages after Stop", pages, nil)
}
