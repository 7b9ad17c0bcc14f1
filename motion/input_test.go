package motion_test

import (
	"encoding/hex"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tandem/tandem/internal/seeded"
	"github.com/tandem/tandem/motion"
)

type inputParcel struct {
	arrives, written time.Duration
	packet           []byte
}

// An inputLine is a sender and a receiver with no room.
type inputLine struct {
	t        interface{ Fatal(...any) }
	sender   *motion.InputSender[hero, keys]
	receiver *motion.InputReceiver[hero, keys]
	body     hero
	flying   []inputParcel
	// travel is the next packet's time on the way; negative if it is lost.
	travel time.Duration
}

func newInputLine(t interface{ Fatal(...any) }, rules motion.Rules[hero, keys]) *inputLine {
	sender, err := motion.NewInputSender(rules)
	if err != nil {
		t.Fatal(err)
	}
	receiver, _ := motion.NewInputReceiver(rules)
	return &inputLine{t: t, sender: sender, receiver: receiver, travel: 30 * time.Millisecond}
}

func delayedBy(delay time.Duration) motion.Rules[hero, keys] {
	rules := heroRules
	rules.Delay = delay
	return rules
}

func (l *inputLine) post(packet []byte, written time.Duration, err error) {
	if err != nil {
		l.t.Fatal(err)
	}
	if packet != nil && l.travel >= 0 {
		l.flying = append(l.flying, inputParcel{written + l.travel, written, slices.Clone(packet)})
	}
}

func (l *inputLine) show(now time.Duration) motion.Pose {
	l.flying = slices.DeleteFunc(l.flying, func(p inputParcel) bool {
		if p.arrives <= now {
			if err := l.receiver.Receive(p.arrives, p.written, p.packet); err != nil {
				l.t.Fatal(err)
			}
		}
		return p.arrives <= now
	})
	pose, _ := l.receiver.At(now)
	return pose
}

func (l *inputLine) frame(now time.Duration, k keys) (own, shown motion.Pose) {
	l.post(l.sender.Set(now, &l.body, k))
	own, _ = l.sender.At(now)
	return own, l.show(now)
}

func TestAReceiverDrawsJustWhatTheOwnerDrewAtAnyFrameRate(t *testing.T) {
	for _, rate := range []time.Duration{10, 25, 50, 125, 500} {
		l, pad := newInputLine(t, delayedBy(200*time.Millisecond)), newMasher(3)
		drawn := map[time.Duration]motion.Vec3{}
		for now := time.Duration(0); now < 30*time.Second; now += time.Second / rate {
			own, shown := l.frame(now, pad.at(now))
			drawn[now] = own.Position
			if want := drawn[now-200*time.Millisecond]; shown.Position != want {
				t.Fatalf("at %d frames a second, %v shows %v, want %v", rate, now, shown.Position, want)
			}
		}
	}
}

func TestALostChangeIsMadeGoodByTheNext(t *testing.T) {
	l := newInputLine(t, delayedBy(30*heroTick))
	var drawn []motion.Vec3
	for tick := range time.Duration(120) {
		if l.travel = 0; tick > 0 && tick < 30 {
			l.travel = -1
		}
		own, shown := l.frame(tick*heroTick, keys{Right: tick >= 10 && tick < 30, Jump: tick >= 15 && tick < 20})
		if drawn = append(drawn, own.Position); tick >= 30 && shown.Position != drawn[tick-30] {
			t.Fatalf("tick %d shows %v, want %v", tick, shown.Position, drawn[tick-30])
		}
	}
}

func TestALateChangeEasesAlikeAtAnyFrameRate(t *testing.T) {
	var places []float64
	for _, frame := range []time.Duration{20 * time.Millisecond, 2 * time.Millisecond} {
		l := newInputLine(t, delayedBy(50*time.Millisecond))
		var frames []motion.Pose
		for now := time.Duration(0); now <= 1400*time.Millisecond; now += 2 * time.Millisecond {
			if now > 0 {
				l.travel = 300 * time.Millisecond
			}
			if l.post(l.sender.Set(now, &l.body, keys{Right: now > 990*time.Millisecond})); now%frame == 0 {
				frames = append(frames, l.show(now))
			}
		}
		longest, _ := strides(frames)
		place := frames[len(frames)-1].Position.X
		if behind := l.receiver.Body().Pos.X - place; longest > 4*runSpeed*frame.Seconds() || behind < 0.05 {
			t.Errorf("frames of %v: a stride of %v, and the model is %v behind the body", frame, longest, behind)
		}
		places = append(places, place)
	}
	if math.Abs(places[0]-places[1]) > 0.001 {
		t.Errorf("half way through the fade, the two are at %v", places)
	}
}

func TestATapBetweenTwoTicksStillJumps(t *testing.T) {
	l := newInputLine(t, heroRules)
	var own, shown float64
	for now := time.Duration(0); now < 2*time.Second; now += 2 * time.Millisecond {
		mine, theirs := l.frame(now, keys{Jump: now == 506*time.Millisecond})
		own, shown = max(own, mine.Position.Y), max(shown, theirs.Position.Y)
	}
	if own < 0.5 || math.Abs(own-shown) > 0.01 || !l.body.Grounded {
		t.Errorf("the jump is %v high, and shown as %v", own, shown)
	}
}

func TestAnEngineKeepsTheTickAndStalls(t *testing.T) {
	const frame = time.Second / 144
	l := newInputLine(t, heroRules)
	var last motion.Pose
	for now, owed := time.Second, 7*time.Millisecond; now < 9*time.Second; now, owed = now+frame, owed+frame {
		if now > 3*time.Second && now < 4*time.Second {
			now += time.Second
		}
		for ; owed >= heroTick; owed -= heroTick {
			l.post(l.sender.Step(now, &l.body, keys{Right: true}))
		}
		pose, _ := l.sender.At(now)
		shown := l.show(now)
		if stride := (pose.Position.X - last.Position.X) / frame.Seconds(); now > 6*time.Second {
			behind := (pose.Position.X - shown.Position.X) / runSpeed
			if math.Abs(stride/runSpeed-1) > 0.05 || math.Abs(behind-(now-l.receiver.Time()).Seconds()) > 0.05 {
				t.Fatalf("at %v the model runs at %v, and is shown %v s behind", now, stride, behind)
			}
		}
		last = pose
	}
}

func TestTheDelayShrinksGentlyOnACleanLink(t *testing.T) {
	l, pad := newInputLine(t, heroRules), newMasher(1)
	var delay time.Duration
	for now := time.Duration(0); now < 30*time.Second; now += heroTick {
		l.frame(now, pad.at(now))
		if next := now - l.receiver.Time(); now > time.Second && (next-delay).Abs() > heroTick/10 {
			t.Fatalf("the delay went from %v to %v", delay, next)
		}
		delay = now - l.receiver.Time()
	}
	if delay < l.travel || delay > l.travel+20*time.Millisecond {
		t.Errorf("the delay is %v", delay)
	}
}

func TestAFallIntoAPitCutsOnce(t *testing.T) {
	rules := heroRules
	rules.Step = func(h *hero, k keys, at time.Duration) {
		if stepHero(h, k, at); h.Pos.X > 5 {
			*h = hero{Sliding: true}
		}
	}
	rules.Pose = func(h *hero) motion.Pose { return motion.Pose{Position: h.Pos.Vec3(), Teleport: h.Sliding} }
	l := newInputLine(t, rules)
	var films [2][]motion.Pose
	for now := time.Duration(0); now < 1300*time.Millisecond; now += 5 * time.Millisecond {
		own, shown := l.frame(now, keys{Right: true})
		films[0], films[1] = append(films[0], own), append(films[1], shown)
	}
	for _, frames := range films {
		if longest, cuts := strides(frames); cuts != 1 || longest > 0.1 {
			t.Errorf("%d cuts, and a stride of %v", cuts, longest)
		}
	}
}

func TestWhateverTheLinkDoesTheLastPacketSettlesIt(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		l, now := newInputLine(t, heroRules), time.Duration(0)
		for range rapid.IntRange(1, 60).Draw(t, "frames") {
			now += time.Duration(rapid.IntRange(0, 400).Draw(t, "pause")) * time.Millisecond
			l.travel = time.Duration(rapid.IntRange(-300, 900).Draw(t, "travel")) * time.Millisecond
			if rapid.IntRange(0, 9).Draw(t, "retry") == 9 {
				l.body = hero{}
				l.sender.Teleport()
			}
			l.frame(now, rapid.Make[keys]().Draw(t, "keys"))
		}
		l.travel = 0
		l.body.Vel.Y++
		var own, shown motion.Pose
		for end := now + 5*time.Second; now < end; now += heroTick {
			own, shown = l.frame(now, keys{})
		}
		if own != shown || l.body != l.receiver.Body() {
			t.Fatalf("%+v is shown as %+v", own, shown)
		}
	})
}

func TestBadRulesBodiesAndPacketsAreNamed(t *testing.T) {
	says := func(err error, want string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	type bag struct{ Loot []int }
	_, err := motion.NewInputSender(motion.Rules[bag, keys]{Step: func(*bag, keys, time.Duration) {}, Pose: func(*bag) motion.Pose { return motion.Pose{} }})
	says(err, "bag.Loot")
	_, err = motion.NewInputReceiver(motion.Rules[hero, keys]{})
	says(err, "a Step and a Pose")

	l := newInputLine(t, heroRules)
	l.body.Pos.X = 3
	l.frame(0, keys{})
	l.body.Vel.X = math.NaN()
	_, _, err = l.sender.Set(heroTick, &l.body, keys{})
	if says(err, "hero.Vel.X is NaN"); l.body.Vel.X != 0 || l.body.Pos.X != 3 {
		t.Errorf("the body is %+v", l.body)
	}

	packet, slower := l.flying[0].packet, heroRules
	slower.Tick = time.Second / 30
	says(newInputLine(t, slower).receiver.Receive(0, 0, packet), "the same rules")
	says(l.receiver.Receive(0, 0, packet[:3]), "cut short")
}

// The manual shows this packet.
func TestTheBytesOfAnInputPacket(t *testing.T) {
	l := newInputLine(t, heroRules)
	for tick := range time.Duration(11) {
		l.post(l.sender.Set(tick*heroTick, &l.body, keys{Right: true, Jump: tick == 10}))
	}
	if got := hex.EncodeToString(l.flying[1].packet); got != "10fb15bc08da61060a02" {
		t.Error("the packet is", got)
	}
}

func FuzzInputPacket(f *testing.F) {
	l := newInputLine(f, heroRules)
	for tick := range time.Duration(4) {
		l.post(l.sender.Set(tick*heroTick, &l.body, keys{Right: true, Jump: tick%2 == 1}))
	}
	f.Add(l.flying[0].packet, l.flying[3].packet, int64(0), int64(3*heroTick))
	f.Add(l.flying[3].packet, l.flying[2].packet, int64(-time.Hour), int64(1<<60))
	f.Fuzz(func(t *testing.T, first, second []byte, firstAt, secondAt int64) {
		receiver := newInputLine(t, heroRules).receiver
		for i, p := range []inputParcel{{0, time.Duration(firstAt), first}, {time.Second, time.Duration(secondAt), second}} {
			_ = receiver.Receive(p.arrives, p.written, p.packet)
			for now := p.arrives; now < p.arrives+time.Second; now += 300 * time.Millisecond {
				if pose, _ := receiver.At(now); math.IsNaN(pose.Position.Len()) || math.IsInf(pose.Position.Len(), 0) {
					t.Fatalf("after packet %d the pose is %+v", i, pose)
				}
			}
		}
	})
}

func BenchmarkAFrameOfInputSync(b *testing.B) {
	l, pad, now := newInputLine(b, heroRules), newMasher(1), time.Duration(0)
	b.ReportAllocs()
	for b.Loop() {
		now += heroTick
		if packet, written, _ := l.sender.Set(now, &l.body, pad.at(now)); packet != nil {
			_ = l.receiver.Receive(now, written, packet)
		}
		l.sender.At(now)
		l.receiver.At(now)
	}
}
