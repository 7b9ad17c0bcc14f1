package front

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/examples/arcade/kit/kittest"
	"github.com/tandem/tandem/tandemtest"
)

const home, frame = "http://127.0.0.1:7770/", time.Second / 50

var game = kittest.Idle(3, 1)

type world struct {
	*tandemtest.Sim
	pages []*page
}

type page struct {
	*App
	client *tandemtest.Client
	keys   Keys
}

func newWorld(t *testing.T) *world {
	return &world{Sim: tandemtest.New(t, tandemtest.Options{Link: "wifi"})}
}

func (w *world) open(name, location string) *page {
	p := &page{}
	p.App = New(Options{
		Location: location, Games: []*kit.Game{game}, Store: kit.Memory{"name": []byte(name)}, Rand: w.Rand(),
		Connect: func(_ string, options tandem.Options) *tandem.Client {
			p.client = w.Connect(options)
			return p.client.Client
		},
	})
	w.pages = append(w.pages, p)
	w.run(time.Second)
	return p
}

func (w *world) run(d time.Duration) {
	for range d / frame {
		for _, p := range w.pages {
			p.Frame(w.Now(), couch.Devices{Keys: p.keys.Take()}, kit.Pointer{})
		}
		w.Run(frame)
	}
}

func (w *world) host(name string) *page {
	p := w.open(name, home+"?via=websocket")
	p.Enter(Wish{How: Create, Game: game})
	w.run(time.Second)
	return p
}

func (w *world) tap(p *page, keys ...string) {
	for _, key := range keys {
		p.keys.Press(key)
		p.keys.Release(key)
	}
	w.run(time.Second)
}

func TestAFriendFindsTheRoomInTheListOrByItsLink(t *testing.T) {
	w := newWorld(t)
	ada := w.host("Ada")
	view := ada.View()
	if want := home + "?room=" + view.Code; view.Invitation != want {
		t.Errorf("the invitation is %s, not %s", view.Invitation, want)
	}
	bo, cy := w.open("Bo", view.Invitation), w.open("Cy", home)

	want := []Listing{{Game: "Idle", Maker: "Ada", Code: view.Code, Players: 2, Seats: 3, Open: true}}
	if got := cy.Lobby().Rooms; !slices.Equal(got, want) {
		t.Errorf("Cy sees %+v", got)
	}
	if people := bo.View().People; len(people) != 2 || !people[0].Host || !people[1].Mine || people[0].Colour == people[1].Colour {
		t.Errorf("Bo sees %+v", people)
	}
	if bo.Leave(); bo.Location() != home {
		t.Errorf("the menu is at %s", bo.Location())
	}
}

func TestBackLeavesTheRoomAndForwardReturnsToIt(t *testing.T) {
	w := newWorld(t)
	ada := w.host("Ada")
	room := ada.Location()
	bo := w.open("Bo", room)

	bo.Follow(bo.MenuLocation())
	if w.run(time.Second); bo.Playing() || len(ada.View().People) != 1 {
		t.Fatalf("Ada sees %+v", ada.View().People)
	}
	bo.Follow(room)
	if w.run(time.Second); bo.Location() != room {
		t.Errorf("Bo is at %s, and sees %+v", bo.Location(), bo.Notice())
	}
}

func TestANewRoomOutlastsTheReloadOfItsOnlyPage(t *testing.T) {
	w := newWorld(t)
	ada := w.host("Ada")
	room := ada.Location()
	ada.Leave()
	w.run(5 * time.Second)

	if ada = w.open("Ada", room); !ada.Playing() {
		t.Fatalf("Ada sees %+v", ada.Notice())
	}
	ada.Leave()
	if w.run(timeToReload + time.Second); w.open("Bo", room).Notice().Kind != "missing" {
		t.Error("the empty room never ends")
	}
}

func TestWhatCannotBeACodeIsNoSuchRoom(t *testing.T) {
	w := newWorld(t)
	ada := w.open("Ada", home)
	for _, typed := range []string{"  ", strings.Repeat("come and play! ", 9)} {
		ada.Enter(Wish{How: Join, Code: typed})
		if w.run(time.Second); ada.Notice().Kind != "missing" {
			t.Errorf("%q gives %+v", typed, ada.Notice())
		}
	}
}

func TestTheArrowsServeOnePlayerUntilASecondDropsInOnThem(t *testing.T) {
	w := newWorld(t)
	ada := w.host("Ada")
	w.tap(ada, "ArrowRight")
	w.tap(ada, "BracketLeft", "BracketRight")
	w.tap(ada, "ArrowUp")

	step := frame.Seconds()
	if got := ada.Places(); !slices.Equal(got, []Place{{"Ada", step, 0}, {"Ada 2", 0, step}}) {
		t.Errorf("they are at %+v", got)
	}
	if help := ada.View().Help; len(help) != 2 || help[1].Controls[0] != [2]string{"↑ ← ↓ →", "walk"} {
		t.Errorf("the help is %+v", help)
	}
}

func TestAFullRoomRefusesAFriendAndASecondPlayer(t *testing.T) {
	w := newWorld(t)
	ada := w.host("Ada")
	w.open("Bo", ada.Location())
	w.open("Cy", ada.Location())
	if notice := w.open("Di", ada.Location()).Notice(); notice.Kind != "full" || !slices.Equal(notice.Ways, []Way{TryAgain, ToMenu}) {
		t.Errorf("Di sees %+v", notice)
	}
	w.tap(ada, "KeyD")
	w.tap(ada, "BracketLeft", "BracketRight")
	if toasts := ada.View().Toasts; !strings.Contains(toasts[len(toasts)-1].Text, "no seat") {
		t.Errorf("Ada sees %+v", toasts)
	}
}

func TestChatIsBoundedWhateverAPeerSends(t *testing.T) {
	w := newWorld(t)
	ada := w.host("Ada")
	for i := range 2 * keptChat {
		kit.Chat.Send(ada.visit.room, tandem.All, fmt.Sprint(i, "\n\x00\u202e", strings.Repeat("é", 1000)))
	}
	w.run(time.Second)
	chat := ada.View().Chat
	if want := "99 " + strings.Repeat("é", longestLine-3); len(chat) != keptChat || chat[keptChat-1].Text != want || chat[0].Old {
		t.Fatalf("there are %d lines, and the last is %+v", len(chat), chat[len(chat)-1])
	}
	if w.run(chatShown); !ada.View().Chat[0].Old {
		t.Error("a line never fades")
	}
}

func TestALongOutageEndsInANoticeAndTryingAgainFindsTheFriends(t *testing.T) {
	w := newWorld(t)
	ada := w.host("Ada")
	bo := w.open("Bo", ada.Location())
	ada.client.SetLink("loss=100%")
	if w.run(5 * time.Second); ada.Notice().Kind != "reconnecting" || !bo.View().People[0].Away {
		t.Fatalf("Ada sees %+v, and Bo %+v", ada.Notice(), bo.View().People)
	}
	if w.run(time.Minute); ada.Notice().Kind != "gone" {
		t.Fatalf("Ada sees %+v", ada.Notice())
	}
	ada.Take(TryAgain)
	if w.run(time.Second); !ada.Playing() || ada.View().Code != bo.View().Code {
		t.Errorf("Ada sees %+v", ada.Notice())
	}
}

func TestAHiddenHostHandsOverAtOnceAndComesBackWithOneShortFrame(t *testing.T) {
	w := newWorld(t)
	ada := w.host("Ada")
	bo := w.open("Bo", ada.Location())
	before := ada.View().Played

	ada.Hide()
	w.pages = []*page{bo}
	if w.run(time.Second / 2); !bo.View().People[1].Host {
		t.Errorf("Bo sees %+v", bo.View().People)
	}
	w.Run(5 * time.Minute)
	if ada.Frame(w.Now(), couch.Devices{}, kit.Pointer{}); ada.View().Played != before+kit.LongestFrame {
		t.Errorf("her first frame lasts %v", ada.View().Played-before)
	}
}

func TestThePagesURLSaysWhereTheServerIs(t *testing.T) {
	for location, want := range map[string]string{
		home: "127.0.0.1:7770", "http://[::1]/": "[::1]:80", "http://lan.test/?server=there:9%23KEY": "there:9#KEY",
		"https://games.example/arcade/index.html": "wss://games.example/arcade/",
	} {
		if got, err := parseAddress(location); err != nil || got.server != want {
			t.Errorf("%s gives %q, %v", location, got.server, err)
		}
	}
	if notice := newWorld(t).open("Ada", home+"?via=pigeon").Notice(); !strings.Contains(notice.Detail, "via=websocket") {
		t.Errorf("an unknown transport gives %+v", notice)
	}
}

func FuzzWhatPeopleType(f *testing.F) {
	f.Add(home + "?room=ABC&via=websocket&server=%ff")
	f.Fuzz(func(t *testing.T, typed string) {
		if a, err := parseAddress(typed); err == nil {
			a.to(codeIn(typed))
		}
		if text := clean(typed, longestName); !utf8.ValidString(text) || utf8.RuneCountInString(text) > longestName || strings.Contains(text, "\n") {
			t.Errorf("%q is cleaned to %q", typed, text)
		}
	})
}
