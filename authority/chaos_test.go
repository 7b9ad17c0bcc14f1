package authority_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/internal/bridge"
	"github.com/tandem/tandem/internal/platformer"
	"github.com/tandem/tandem/tandemtest"
)

// chaosPulse is sent beside the game. While it does not get through, a fault still keeps two peers
// apart, and the game cannot be asked to run between them.
var chaosPulse = tandem.Message[bool]("pulse", tandem.Unreliable)

const (
	chaosSilence = 250 * time.Millisecond
	// chaosNews is how long the slowest link takes to bring the news of an appointment.
	chaosNews = 140 * time.Millisecond
)

// A chaosTally sums up the runs.
type chaosTally struct {
	sync.Mutex
	ticks, restarts, afterSilence int
	worst                         time.Duration
}

// A chaosRun is the platformer in one seed.
type chaosRun struct {
	tally *chaosTally
	level *platformer.Level
	bots  map[tandem.PeerID]*chaosBot
	// term is the newest that any bot knows of, with its host and the time of the appointment.
	term      uint64
	host      tandem.PeerID
	appointed time.Duration
	// silentHost is set if the host before it had fallen silent, as after a kill.
	silentHost bool
	// countedIn is the newest term in which a tick has had a player's input.
	countedIn map[tandem.PlayerID]uint64
	ticks     int
}

type chaosBot struct {
	*tandemtest.Bot
	run   *chaosRun
	game  *authority.Game[platformer.Input]
	hands platformer.Bot
	// heard is when each peer's pulse last came, and apart when the host was last out of reach.
	heard     map[tandem.PeerID]time.Duration
	apart     time.Duration
	frames    int
	lastFrame time.Duration
	// term is the one that it knows, and snapshots those that had come before it.
	term, snapshots uint64
	drawnTick       float64
	// runsIn is the newest term in which the game has run for it.
	runsIn uint64
}

func TestTheGameRunsAgainAndTheCoinsAddUpInChaos(t *testing.T) {
	var tally chaosTally
	options := tandemtest.ChaosOptions{Seeds: 24, Peers: 3, Duration: 10 * time.Second, Room: tandem.RoomOptions{Grace: 5 * time.Second}}
	tandemtest.Chaos(t, options, func() tandemtest.Game {
		run := &chaosRun{tally: &tally, level: platformer.Meadow(), bots: map[tandem.PeerID]*chaosBot{}, countedIn: map[tandem.PlayerID]uint64{}}
		return tandemtest.Game{Bot: run.enter, AtEnd: func([]*tandemtest.Bot) error {
			tally.Lock()
			defer tally.Unlock()
			tally.ticks += run.ticks
			return nil
		}}
	})
	t.Logf("%d ticks; %d restarts of a peer, %d of them after a host fell silent; the worst took %v", tally.ticks, tally.restarts, tally.afterSilence, tally.worst)
}

func (run *chaosRun) enter(bot *tandemtest.Bot) (frame func()) {
	room, rules := bot.Room, platformer.Rules(run.level)
	b := &chaosBot{Bot: bot, run: run, hands: platformer.Bot{Player: room.Me().ID(), Rand: bot.Rand}, heard: map[tandem.PeerID]time.Duration{}, apart: room.Time()}
	b.runsIn, run.bots[room.Self().ID()] = bridge.AuthorityOf(room).Term(), b
	step := rules.Step
	rules.Step = func(w *platformer.World) {
		if step(w); w.IsHost() {
			b.audit(w)
		}
	}
	var err error
	if b.game, err = authority.Play(room, rules, authority.Options{}); err != nil {
		bot.Fatalf("%v", err)
	}
	tandem.On(room, func(e tandem.BadValue) { bot.Fatalf("bad %s: %v", e.Name, e.Err) })
	tandem.On(room, func(tandem.HostChanged) { b.followTerm() })
	tandem.On(room, func(tandem.Reset) { b.followTerm() })
	chaosPulse.Handle(room, func(from tandem.Peer, _ bool) { b.heard[from.ID()] = room.Time() })
	b.followTerm()
	return b.frame
}

// audit follows each tick of each host, also of one that does not know that it has been deposed.
func (b *chaosBot) audit(w *platformer.World) {
	if b.run.ticks++; platformer.Coins(w) != b.run.level.Coins {
		b.Fatalf("tick %d has %d coins of %d", w.Tick(), platformer.Coins(w), b.run.level.Coins)
	}
	for hero := range authority.Each[platformer.Hero](w) {
		if w.Input(hero.Player) != (platformer.Input{}) {
			b.run.countedIn[hero.Player] = max(b.run.countedIn[hero.Player], b.term)
		}
	}
}

func (b *chaosBot) followTerm() {
	term, run, now := bridge.AuthorityOf(b.Room).Term(), b.run, b.Room.Time()
	if term != b.term {
		b.term, b.snapshots = term, b.game.Stats().Snapshots
	}
	if term > run.term {
		run.silentHost = run.host != b.Room.Self().ID() && now-b.heard[run.host] > 2*time.Second
		run.term, run.host, run.appointed = term, b.Room.Host().ID(), now-chaosNews
	}
}

func (b *chaosBot) frame() {
	if b.frames++; b.frames%3 == 0 {
		chaosPulse.Send(b.Room, tandem.All, true)
	}
	input := b.hands.Input(b.game.Drawn())
	input.Up = input.Up || input.Run == 0 // so that it is never the zero input
	b.game.SetInput(b.Room.Me(), input)
	if err := b.game.Update(); err != nil && b.Room.Err() == nil {
		b.Fatalf("%v", err)
	}
	if err := b.timeRestart(); err != nil {
		b.Fatalf("%v", err)
	}
}

// timeRestart waits until the new host has played this bot's input, and its world moves on the screen.
func (b *chaosBot) timeRestart() error {
	run, now, before := b.run, b.Room.Time(), b.drawnTick
	b.drawnTick = b.game.DrawnTick(0)
	host := run.bots[run.host]
	if host == nil || now-min(b.lastFrame, b.heard[run.host], host.heard[b.Room.Self().ID()]) > chaosSilence {
		b.apart = now
	}
	b.lastFrame = now
	if b.runsIn == run.term {
		return nil
	}
	took := now - max(run.appointed, b.apart)
	if took > time.Second {
		return fmt.Errorf("the game has not run for player %d for %v of term %d; it knows of term %d, and has %+v", b.hands.Player, took, run.term, b.term, b.game.Stats())
	}
	if run.countedIn[b.hands.Player] == run.term && b.term == run.term && b.drawnTick > before && (host == b || b.game.Stats().Snapshots > b.snapshots) {
		b.runsIn = run.term
		run.tally.Lock()
		defer run.tally.Unlock()
		if run.tally.restarts++; run.silentHost {
			run.tally.afterSilence++
		}
		run.tally.worst = max(run.tally.worst, took)
	}
	return nil
}
