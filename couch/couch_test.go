package couch_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/motion"
)

const (
	bumpers = couch.LeftBumper | couch.RightBumper
	frame   = 10 * time.Millisecond
)

// A lounge is a couch with the platform that reports to it.
type lounge struct {
	*couch.Couch
	couch.Devices
	now    time.Duration
	events []couch.EventKind
}

func newLounge(options couch.Options) *lounge {
	sofa, err := couch.New(options)
	if err != nil {
		panic(err)
	}
	return &lounge{Couch: sofa}
}

func TestWrongOptionsNameTheirCause(t *testing.T) {
	for want, options := range map[string]couch.Options{
		"MaxPlayers is 9": {MaxPlayers: 9},
		"DeadZone is 20":  {DeadZone: 20},
		"DeadZone is NaN": {DeadZone: math.NaN()},
		"Wait of -1s":     {Wait: -time.Second},
	} {
		if _, err := couch.New(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v", options, err)
		}
	}
}

// fourPads has a player on each of four pads of one model.
func fourPads() (*lounge, []*couch.Player) {
	l := newLounge(couch.Options{})
	for slot := range 4 {
		l.dropIn(slot)
	}
	l.events = nil
	return l, l.Players()
}

func (l *lounge) run(d time.Duration) {
	for end := l.now + d; l.now < end; l.now += frame {
		for _, e := range l.Update(l.now, l.Devices) {
			l.events = append(l.events, e.Kind)
		}
	}
}

// show has the platform report a pad, from this frame on.
func (l *lounge) show(pad couch.Pad) {
	l.Pads = append(slices.DeleteFunc(l.Pads, func(p couch.Pad) bool { return p.Slot == pad.Slot }), pad)
	l.run(frame)
}

func (l *lounge) hold(slot int, buttons couch.Buttons) {
	l.show(couch.Pad{Slot: slot, Name: "Xbox", Buttons: buttons})
}

func (l *lounge) dropIn(slot int) {
	l.hold(slot, bumpers)
	l.hold(slot, 0)
}

func (l *lounge) unplug(slot int) {
	l.Pads = slices.DeleteFunc(l.Pads, func(p couch.Pad) bool { return p.Slot == slot })
	l.run(frame)
}

func (l *lounge) press(keys ...string) {
	l.Keys = keys
	l.run(frame)
}

// holder is the number of the player whom a pad moves, or -1.
func (l *lounge) holder(slot int) int {
	defer l.hold(slot, 0)
	l.hold(slot, 0)
	l.hold(slot, couch.Y)
	for _, p := range l.Players() {
		if p.Input().Pressed.Has(couch.Y) {
			return p.Number()
		}
	}
	return -1
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

func near(t *testing.T, what string, got, want motion.Vec2) {
	t.Helper()
	if !(got.Sub(want).Len() < 1e-6) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func TestTheFirstPlayerTakesAnyDeviceAndThatPressCounts(t *testing.T) {
	l := newLounge(couch.Options{})
	ada := l.Players()[0]
	l.show(couch.Pad{Slot: 1, Name: "worn", Move: motion.Vec2{X: 0.35}})
	same(t, "the device after a drifting stick", ada.Device(), "")
	l.hold(0, couch.A)
	same(t, "the device", ada.Device(), "Xbox")
	same(t, "the first press", ada.Input(), couch.Input{Held: couch.A, Pressed: couch.A})
	l.run(frame)
	same(t, "a frame later", ada.Input(), couch.Input{Held: couch.A})
}

func TestTwoShareAKeyboard(t *testing.T) {
	l := newLounge(couch.Options{})
	l.press("KeyD")
	near(t, "the first step", l.Players()[0].Input().Move, motion.Vec2{X: 1})
	l.press("ArrowUp", "Enter")
	same(t, "players without the combination", len(l.Players()), 1)
	l.press("BracketLeft", "BracketRight")
	l.press("KeyW", "KeyA", "Space", "ArrowLeft", "ArrowRight", "Numpad2", "Numpad5")
	ada, bo := l.Players()[0].Input(), l.Players()[1].Input()
	near(t, "a diagonal", ada.Move, motion.Vec2{X: -math.Sqrt2 / 2, Y: math.Sqrt2 / 2})
	same(t, "Ada's buttons", ada.Held, couch.A)
	same(t, "Bo's input", bo, couch.Input{Aim: motion.Vec2{Y: -1}})
}

func TestSticksHaveARoundDeadZoneAndSurviveNonsense(t *testing.T) {
	l, players := fourPads()
	for _, c := range [][2]motion.Vec2{
		{{X: 0.1, Y: 0.1}, {}}, {{Y: 0.6}, {Y: 0.5}}, {{X: 3, Y: -4}, {X: 0.6, Y: -0.8}}, {{X: math.NaN()}, {}}, {{X: math.Inf(1)}, {}},
	} {
		l.show(couch.Pad{Name: "Xbox", Move: c[0], Aim: c[0]})
		near(t, "move", players[0].Input().Move, c[1])
		near(t, "aim", players[0].Input().Aim, c[1])
	}
	l.hold(0, couch.Left)
	near(t, "the d-pad", players[0].Input().Move, motion.Vec2{X: -1})
}

func TestEightDropInAndANinthDoesNot(t *testing.T) {
	l, _ := fourPads()
	l.press("KeyQ", "KeyE", "BracketLeft", "BracketRight")
	for slot := 4; slot < 7; slot++ {
		l.dropIn(slot)
	}
	l.run(3 * time.Second) // the keys that joined are still down, and drop nobody out
	same(t, "the holders", []int{l.holder(3), l.holder(5), l.holder(6)}, []int{3, 7, -1})
	for i, p := range l.Players() {
		same(t, "a colour", p.Colour(), i)
	}
}

func TestDroppingOutTakesASecondAndFreesTheNumber(t *testing.T) {
	l, players := fourPads()
	l.hold(1, bumpers)
	l.run(900 * time.Millisecond)
	l.hold(1, 0)
	l.hold(1, bumpers)
	l.run(900 * time.Millisecond)
	same(t, "events after two short holds", l.events, nil)
	l.run(3 * time.Second)
	same(t, "events", l.events, []couch.EventKind{couch.DroppedOut})
	same(t, "the input of one who has gone", players[1].Input(), couch.Input{})
	l.dropIn(4)
	same(t, "the holders", []int{l.holder(1), l.holder(4)}, []int{-1, 1})

	for _, slot := range []int{0, 2, 3, 4} {
		l.hold(slot, bumpers)
	}
	l.run(3 * time.Second)
	same(t, "players when all try to leave", len(l.Players()), 1)
}

func TestAnUnpluggedPlayerStandsStillAndGetsItsPadBackInAnotherSlot(t *testing.T) {
	l, players := fourPads()
	l.hold(4, couch.A) // a twin that nobody plays with
	l.hold(1, couch.Right|couch.B)
	l.unplug(1)
	l.show(couch.Pad{Slot: 1, Name: "DualSense", Buttons: couch.A})
	l.run(10*time.Second - frame)
	left, waiting := players[1].Waiting()
	same(t, "the wait", []any{left, waiting, players[1].Input()}, []any{20 * time.Second, true, couch.Input{}})
	same(t, "the twin's holder", l.holder(4), -1)

	l.hold(5, couch.A)
	_, waiting = players[1].Waiting()
	same(t, "after the waking press", []any{waiting, players[1].Input()}, []any{false, couch.Input{}})
	same(t, "the holder", l.holder(5), 1)
	same(t, "events", l.events, []couch.EventKind{couch.Unplugged, couch.PickedUp})
}

func TestTwinsComeBackByTheirSlotsAndThenInTheOrderThatTheyWent(t *testing.T) {
	l, _ := fourPads()
	for _, slot := range []int{1, 3, 2} {
		l.unplug(slot)
	}
	l.Pads = append(l.Pads, couch.Pad{Slot: 7, Name: "Xbox"}, couch.Pad{Slot: 1, Name: "Xbox"})
	l.run(frame)
	same(t, "the holders", []int{l.holder(1), l.holder(7), l.holder(6)}, []int{1, 3, 2})
}

func TestPadsThatSwapSlotsBetweenTwoFramesKeepTheirPlayers(t *testing.T) {
	l := newLounge(couch.Options{})
	l.dropIn(0)
	l.show(couch.Pad{Slot: 1, Name: "DualSense", Buttons: bumpers})
	l.Pads[0].Slot, l.Pads[1].Slot = 1, 0
	l.run(frame)
	same(t, "the Xbox pad's holder", l.holder(1), 0)
	same(t, "the other's device", l.Players()[1].Device(), "DualSense")
}

func TestWhenTheWaitEndsAllDropOutButOneWhoTakesAnyDevice(t *testing.T) {
	l, players := fourPads()
	l.Pads = nil
	l.run(30 * time.Second)
	same(t, "players at the last moment", len(l.Players()), 4)
	l.run(frame)
	same(t, "players", l.Players(), players[:1])
	l.press("ArrowUp")
	same(t, "the device", players[0].Device(), "Arrows")
}

func TestOneWhoWaitsAloneCanTurnToTheKeyboardButIsNotReplacedByAFriend(t *testing.T) {
	for device, keys := range map[string][]string{"WASD": {"Space"}, "": {"KeyQ", "KeyE"}} {
		l := newLounge(couch.Options{})
		l.dropIn(0)
		l.unplug(0)
		l.press(keys[0])
		l.press(keys...)
		same(t, "the first player's device", l.Players()[0].Device(), device)
		same(t, "players", len(l.Players()), len(keys))
	}
}
