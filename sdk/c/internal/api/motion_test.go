package api

import (
	"math"
	"path/filepath"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
)

var walking = Rules{
	Body:  []Field{{Type: FieldBool}, {Role: RoleX, Step: 0.01}, {Type: FieldInteger, Least: 0, Most: 9999}},
	Input: []Field{{Type: FieldBool}},
	Tick:  frameLength,
}

func (p *program) syncWalkers() *Inputs {
	s := resource[*Inputs](SyncInputs(p.Client, "walker", walking))
	p.onEvent = func(e Event) {
		if e.Type == EventStep {
			check(InputsStepped(s, []float64{e.Input[0], e.Body[1] + e.Input[0]/10, e.Body[2] + e.Input[0]}))
		}
	}
	return s
}

func TestAGoPeerRunsTheSameInputsAsACPeer(t *testing.T) {
	type walker struct {
		Moving bool
		X      float64 `net:"step=0.01"`
		Steps  int
	}
	w := newWorld(t)
	ada, bo, cy := w.join("Ada"), w.join("Bo"), w.join("Cy")
	mine, theirs := ada.syncWalkers(), bo.syncWalkers()
	inGo := must(motion.SyncInputs(cy.room, "walker", motion.Rules[walker, bool]{
		Tick: frameLength, Pose: func(b *walker) motion.Pose { return motion.Pose{Position: motion.Vec3{X: b.X}} },
		Step: func(b *walker, held bool, _ time.Duration) {
			if b.Moving = held; held {
				b.X, b.Steps = b.X+0.1, b.Steps+1
			}
		},
	}))
	object := w.await(ada, must(Spawn(ada.Client, "walker", SpawnOptions{}))).Object
	check(InputsTeleport(mine, object, []float64{0, 5, 0}))
	for _, held := range []float64{1, 0} {
		ada.onFrame = func() { check(InputsSet(mine, object, []float64{held})) }
		w.run(time.Second)
	}
	body := must(InputsGetBody(mine, object)).Items
	w.equal("it walked for a second", math.Abs(body[1]-10) < 0.25, true)
	w.equal("the body in C", [3]float64(must(InputsGetBody(theirs, object)).Items), [3]float64(body))
	w.equal("the body in Go", *inGo.Body(cy.room.Object(tandem.ObjectID(object))), walker{false, body[1], int(body[2])})
	w.equal("the drawn pose", must(InputsGet(theirs, object)).Position.X, body[1])
	w.fails("another's input", InputsSet(theirs, object, []float64{1}), StatusNotOwner)
	w.fails("too many fields", InputsSet(mine, object, []float64{1, 1}), StatusBadRequest)
	w.fails("a step that nobody asked for", InputsStepped(mine, body), StatusBadRequest)

	ada.onFrame = func() { check(InputsSet(mine, object, []float64{1})) }
	bo.onEvent = func(e Event) {
		if e.Type == EventStep {
			check(InputsClose(theirs))
		}
	}
	bo.events = nil
	w.run(time.Second)
	w.equal("steps once it is closed inside one", len(bo.seen(EventStep)), 1)
}

func TestAnEngineAsksForOneStepAtATime(t *testing.T) {
	w := newWorld(t)
	ada := w.join("Ada")
	walkers := ada.syncWalkers()
	object := w.await(ada, must(Spawn(ada.Client, "walker", SpawnOptions{}))).Object
	check(InputsSetBody(walkers, object, []float64{0, 0, 40}))
	check(InputsStep(walkers, object, []float64{1}))
	check(InputsStep(walkers, object, []float64{1}))
	w.run(time.Second)
	w.equal("the body", [3]float64(must(InputsGetBody(walkers, object)).Items), [3]float64{1, 0.2, 42})
}

func TestAnEventWaitsForTheDrawnObject(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.join("Ada"), w.join("Bo")
	w.fails("a bad option", second(Track(ada.Client, "dog", TrackOptions{Delay: time.Hour})), StatusBadRequest)
	mine := resource[*Tracker](Track(ada.Client, "dog", TrackOptions{}))
	theirs := resource[*Tracker](Track(bo.Client, "dog", TrackOptions{Delay: 500 * time.Millisecond}))
	dog, x, drawnAt := w.await(ada, must(Spawn(ada.Client, "dog", SpawnOptions{}))).Object, 0.0, 0.0
	ada.onFrame = func() {
		x += 0.1
		check(TrackerSet(mine, dog, Pose{Position: Vec3{X: x}}))
	}
	bo.onEvent = func(e Event) {
		if e.Type == EventReceived {
			check(TrackerInStep(theirs, dog, 7))
		} else if e.Type == EventInStep && e.Number == 7 {
			drawnAt = must(TrackerGet(theirs, dog)).Position.X
		}
	}
	w.run(time.Second)
	barkedAt := x
	must(Send(ada.Client, "bark", integer(1), SendOptions{Object: dog}))
	w.run(time.Second)
	if math.Abs(drawnAt-barkedAt) > 0.25 {
		t.Errorf("it barked at %v, and was drawn at %v", barkedAt, drawnAt)
	}
}

func TestAGhostGoesThroughAFileAndALeaderboard(t *testing.T) {
	w := newWorld(t)
	ada, run := w.join("Ada"), resource[*Ghost](GhostNew("部屋", 0))
	w.fails("no frame yet", second(GhostAt(run, 0)), StatusNone)
	check(GhostAdd(run, 0, Pose{}))
	check(GhostAdd(run, time.Second, Pose{Position: Vec3{X: 4}}))
	path := filepath.Join(t.TempDir(), "best")
	check(GhostSave(run, path))
	loaded := resource[*Ghost](GhostLoad(path))

	laps := Board{Name: "laps", LowerWins: true}
	w.await(ada, must(BoardSubmit(ada.Client, laps, 1, must(GhostGetBytes(loaded)).Data)))
	best := w.await(ada, must(BoardAround(ada.Client, laps, 3))).Scores[0]
	fetched := resource[*Ghost](GhostParse(w.await(ada, must(BoardGhost(ada.Client, best.Ghost))).Value.Data))
	w.equal("half way", must(GhostAt(fetched, time.Second/2)).Position.X, 2.0)
	w.equal("what it is", must(GhostGetInfo(fetched)), GhostInfo{"部屋", time.Second})
	w.fails("no ghost", second(GhostParse([]byte("GIF89a"))), StatusBadValue)
	w.fails("recording into a file's", GhostAdd(loaded, time.Hour, Pose{}), StatusBadRequest)
	for _, g := range []*Ghost{run, loaded, fetched} {
		check(GhostClose(g))
	}
}

func TestPollsMoveAMatchOn(t *testing.T) {
	w := newWorld(t)
	ada := w.join("Ada")
	m := resource[*Match](MatchNew(ada.Client, MatchOptions{
		Round: []Step{{Phase: "playing", Scored: true, UntilReported: true}, {Phase: "results"}}, Levels: []string{"meadow"},
	}))
	w.run(time.Second)
	must(MatchSetReady(m, 0, true))
	w.run(time.Second)
	must(MatchReport(m, 0, 41.5))
	w.run(time.Second)
	w.equal("phases", [3]string(each(ada.seen(EventPhase), func(e Event) string { return e.Name })), [3]string{"lobby", "playing", "results"})
	line := must(MatchGetStandings(m, false)).Items[0]
	w.equal("the winner", [2]float64{line.Result, float64(line.Points)}, [2]float64{41.5, 10})
	w.equal("the level", must(MatchGetState(m)).Level, "meadow")
}
