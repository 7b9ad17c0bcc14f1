package tandemtest_test

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/tandemtest"
)

// A verdict takes the place of a test that is meant to fail.
type verdict struct{ text string }

func (*verdict) Helper()      {}
func (*verdict) Name() string { return "TestBank/one+two" }

func (v *verdict) Fatalf(format string, args ...any) {
	v.text = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func verdictOn(options tandemtest.ChaosOptions, newGame func() tandemtest.Game) string {
	v, done := new(verdict), make(chan struct{})
	go func() {
		defer close(done)
		tandemtest.Chaos(v, options, newGame)
	}()
	<-done
	return v.text
}

// small also keeps the seeds that were chosen for other tests out of this one.
func small(t *testing.T, seeds int) tandemtest.ChaosOptions {
	t.Setenv("TANDEM_CHAOS_SEED", "")
	t.Setenv("TANDEM_CHAOS_SEEDS", "")
	return tandemtest.ChaosOptions{
		Seeds: seeds, Peers: 3, Duration: 6 * time.Second,
		Room: tandem.RoomOptions{Grace: 2 * time.Second}, Sim: tandemtest.Options{FrameRate: 10},
	}
}

func says(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("the report lacks %q:\n%s", pattern, text)
		}
	}
}

func gameOf(bot func(*tandemtest.Bot) func()) func() tandemtest.Game {
	return func() tandemtest.Game { return tandemtest.Game{Bot: bot} }
}

// forgetfulBank has a bug: the host counts in a variable, which the next host lacks.
func forgetfulBank(bot *tandemtest.Bot) func() {
	counted, shown := 0, 0
	coin.Handle(bot.Room, func(tandem.Peer, int) {
		counted++
		total.Set(bot.Room, counted)
	})
	total.Handle(bot.Room, func(_ *tandem.Room, coins int) {
		if coins < shown {
			bot.Fatalf("the total fell from %d to %d", shown, coins)
		}
		shown = coins
	})
	return func() {
		if bot.Rand.IntN(3) == 0 {
			coin.Send(bot.Room, tandem.Host, 1)
		}
	}
}

func TestTheReplayCommandKeepsDirectPathsOn(t *testing.T) {
	t.Setenv("TANDEM_CHAOS_DIRECT", "1")
	broken := gameOf(func(bot *tandemtest.Bot) func() { return func() { bot.Fatalf("broken") } })
	says(t, verdictOn(small(t, 1), broken), `  TANDEM_CHAOS_DIRECT=1 TANDEM_CHAOS_SEED=0 go test`)
}

func TestAGamesBugIsFoundShrunkAndReplayed(t *testing.T) {
	options := small(t, 10)
	options.Duration = 20 * time.Second
	found := verdictOn(options, gameOf(forgetfulBank))
	says(t, found, `with 1 of its ([2-9]|\d\d+) faults`, `\* \w+ \(host\) `, `\w+ is host`, `! \w+: the total fell`)

	command := regexp.MustCompile(`TANDEM_CHAOS_SEED=(\d+) (.*)\n`).FindStringSubmatch(found)
	if want := `go test -run '^TestBank$/^one\+two$' github.com/tandem/tandem/tandemtest`; command == nil || command[2] != want {
		t.Fatalf("the report lacks the command %s", want)
	}
	t.Setenv("TANDEM_CHAOS_SEED", command[1])
	alone := verdictOn(options, gameOf(forgetfulBank))
	says(t, alone, `1 of 1 seeds`)
	_, story, _ := strings.Cut(found, "\n")
	if _, again, _ := strings.Cut(alone, "\n"); again != story {
		t.Errorf("alone, the seed gives\n%s", alone)
	}
}

func TestOnlyTheShrunkRunOfAFailureIsRecorded(t *testing.T) {
	options := small(t, 10)
	options.Sim.RecordTo = t.TempDir()
	found := verdictOn(options, gameOf(forgetfulBank))
	files, err := os.ReadDir(options.Sim.RecordTo)
	if err != nil || len(files) != 1 {
		t.Fatalf("the folder has %v: %v", files, err)
	}
	says(t, found, `recorded in .*`+regexp.QuoteMeta(files[0].Name()))
}

func TestFaultsAreAimedJustBeforeAMarkedMoment(t *testing.T) {
	const bell = 4321 * time.Millisecond
	says(t, verdictOn(small(t, 60), gameOf(func(bot *tandemtest.Bot) func() {
		bot.Mark("the bell", bell)
		tandem.On(bot.Room, func(tandem.PlayerLeft) {
			if early := bell - bot.Room.Time(); early > 0 && early < 200*time.Millisecond {
				bot.Fatalf("nobody rings the bell")
			}
		})
		return nil
	})), `\* .*\dms before the bell`)
}

func TestEachKindOfFailureIsReported(t *testing.T) {
	idle := func(*tandemtest.Bot) func() { return nil }
	for _, c := range []struct {
		name, want string
		game       tandemtest.Game
	}{
		{"a panic", `panic: ouch\n\t.*chaos_test.go:\d+`, tandemtest.Game{Bot: func(*tandemtest.Bot) func() {
			return func() { panic("ouch") }
		}}},
		{"an invariant", `! \w+: wrong`, tandemtest.Game{Bot: idle, Always: func(*tandemtest.Bot) error { return errors.New("wrong") }}},
		{"the end", `with 0 of .*\n.*at the end: 3 bots`, tandemtest.Game{Bot: idle, AtEnd: func(bots []*tandemtest.Bot) error {
			return fmt.Errorf("%d bots", len(bots))
		}}},
		{"no rest", `after the last fault, .*(messages to the host|differs)`, tandemtest.Game{Bot: func(bot *tandemtest.Bot) func() {
			coin.Handle(bot.Room, func(tandem.Peer, int) { coin.Send(bot.Room, tandem.Host, 1) })
			coin.Send(bot.Room, tandem.Host, 1)
			return nil
		}}},
		{"no bot", `has no Bot`, tandemtest.Game{}},
	} {
		t.Run(c.name, func(t *testing.T) {
			says(t, verdictOn(small(t, 1), func() tandemtest.Game { return c.game }), c.want)
		})
	}
}

func TestAGameThatDoesNotReplayIsToldSo(t *testing.T) {
	var runs atomic.Int32
	says(t, verdictOn(small(t, 1), func() tandemtest.Game {
		first := runs.Add(1) == 1
		return tandemtest.Game{Bot: func(bot *tandemtest.Bot) func() {
			if first {
				bot.Fatalf("only once")
			}
			return nil
		}}
	}), `only once`, `otherwise when run again`)
}

func TestTheEnvironmentSetsTheNumberOfSeeds(t *testing.T) {
	options := small(t, 50)
	var runs atomic.Int32
	counted := func() tandemtest.Game {
		runs.Add(1)
		return tandemtest.Game{Bot: func(*tandemtest.Bot) func() { return nil }}
	}
	t.Setenv("TANDEM_CHAOS_SEEDS", "3")
	if text := verdictOn(options, counted); text != "" || runs.Load() != 3 {
		t.Errorf("%d runs: %s", runs.Load(), text)
	}
	t.Setenv("TANDEM_CHAOS_SEEDS", "many")
	says(t, verdictOn(options, counted), `TANDEM_CHAOS_SEEDS is "many"`)
	t.Setenv("TANDEM_CHAOS_SEEDS", "0")
	says(t, verdictOn(options, counted), `must be positive`)
}

func TestOptionsThatCannotWorkAreRefused(t *testing.T) {
	options := small(t, 1)
	options.Room.Spectator = true
	says(t, verdictOn(options, gameOf(forgetfulBank)), `bots that can be host`)
	options = small(t, 1)
	options.Room.Grace = -time.Second
	says(t, verdictOn(options, gameOf(forgetfulBank)), `cannot be negative`)
}
