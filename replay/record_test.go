package replay_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/replay"
	"github.com/tandem/tandem/server"
)

func TestASimulatedRoomReplaysAsASpectatorSawIt(t *testing.T) {
	forAll := func(e tandem.Event) bool {
		_, streamed := e.(tandem.Streamed)
		message, _ := e.(tandem.Received)
		return !streamed && message.Name != "bark" && message.Name != "coin"
	}
	for seed := range uint64(5) {
		p := newParty(t, seed)
		_, live := p.enter("Eve", tandem.RoomOptions{Spectator: true, Grace: 5 * time.Second})
		seen := logEvents(live, forAll)
		p.play(10 * time.Second)

		r := open(t, p.FinishRecordings()[0])
		replayed := logEvents(r.Room(), forAll)
		expectToEndAs(t, r, stateOf(live))
		if want := append(*seen, `{"event":"reset"`); len(want) < 200 || !slices.Equal(*replayed, want) {
			t.Errorf("seed %d: the replay's %d events differ from the spectator's %d", seed, len(*replayed), len(want))
		}
	}
}

func TestAClientsRecordingReplaysAsThatClientSawIt(t *testing.T) {
	messages := func(e tandem.Event) bool {
		message, ok := e.(tandem.Received)
		return ok && message.Name != "coin"
	}
	for seed := range uint64(5) {
		p := newParty(t, seed)
		_, live := p.addPlayer("Ada")
		p.Run(3 * time.Second)
		path := filepath.Join(t.TempDir(), "ada.tandem")
		recorder, err := replay.RecordFile(live, path)
		if err != nil {
			t.Fatal(err)
		}
		began, seen := live.Time(), logEvents(live, messages)
		p.play(10 * time.Second)
		if err := recorder.Close(); err != nil {
			t.Fatal(err)
		}

		r := open(t, path)
		replayed := logEvents(r.Room(), messages)
		if expectToEndAs(t, r, stateOf(live)); len(*seen) == 0 || !slices.Equal(*replayed, *seen) {
			t.Errorf("seed %d: the replay's %d messages differ from the client's %d", seed, len(*replayed), len(*seen))
		}
		if info := r.Info(); info.App != "race" || info.By != "client" || r.Start() != began.Truncate(time.Microsecond) {
			t.Errorf("it is %+v, and starts at %v and not %v", info, r.Start(), began)
		}
	}
}

func TestAKeyframeNeverHoldsAHostsUnconfirmedChanges(t *testing.T) {
	p := newParty(t, 1)
	_, live := p.enter("Ada", tandem.RoomOptions{})
	blob := tandem.Stream[[]byte]("blob")
	object, _ := live.Spawn("blob", tandem.SpawnOptions{}).Wait(t.Context())
	var file bytes.Buffer
	recorder, _ := replay.Record(live, &file)
	coin.Handle(live, func(tandem.Peer, int) {
		// This is supposed, and then refused with the claim of a player who is not there.
		level.Set(live, 7)
		for range 1000 {
			_ = blob.Set(object, make([]byte, 800))
		}
		live.Player(999).Claim("orb")
	})
	coin.Send(live, tandem.Host, 1)
	p.Run(2 * time.Second)
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	r, err := replay.Read(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil || level.Get(live) != 0 {
		t.Fatalf("the level is %d, and the file gives %v", level.Get(live), err)
	}
	expectToEndAs(t, r, stateOf(live))
}

func TestAServerRecordsTheRoomsThatAskAndFinishesTheirFiles(t *testing.T) {
	data := t.TempDir()
	srv, err := server.Start(server.Options{Data: data})
	if err != nil {
		t.Fatal(err)
	}
	defer srv.Close()
	enter := func(name string, options tandem.RoomOptions) *tandem.Room {
		client := tandem.Connect("", tandem.Options{App: "race", Network: srv.Network()})
		t.Cleanup(client.Close)
		room, err := client.JoinOrCreate(name, options).Wait(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return room
	}
	enter("Cats", tandem.RoomOptions{})
	rooms := []*tandem.Room{enter("../Dogs", tandem.RoomOptions{Record: true}), enter("../Dogs", tandem.RoomOptions{})}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 400 {
		room := rooms[i%2]
		for range 4 {
			act(room, random)
		}
		if err := best.Set(room.Me(), i).Wait(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	// Once its players have left, no stream value is on its way.
	enter("../Dogs", tandem.RoomOptions{})
	for _, room := range rooms {
		if err := room.Leave().Wait(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	want := stateOf(enter("../Dogs", tandem.RoomOptions{Spectator: true}))
	srv.Close()

	paths, _ := filepath.Glob(filepath.Join(data, "recordings", "*"))
	if len(paths) != 1 || !strings.HasSuffix(paths[0], "-race-dogs.tandem") {
		t.Fatalf("the files are %q", paths)
	}
	expectToEndAs(t, open(t, paths[0]), want)
}

func TestAServerWithNoDataFolderRefusesToRecord(t *testing.T) {
	srv, err := server.Start(server.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer srv.Close()
	client := tandem.Connect("", tandem.Options{Network: srv.Network()})
	defer client.Close()
	if _, err := client.Create("Dogs", tandem.RoomOptions{Record: true}).Wait(t.Context()); !errors.Is(err, tandem.ErrBadRequest) || !strings.Contains(err.Error(), "data folder") {
		t.Errorf("it gives %v", err)
	}
	if _, err := client.Create("Dogs", tandem.RoomOptions{}).Wait(t.Context()); err != nil {
		t.Errorf("without Record it gives %v", err)
	}
}

func TestARoomOutlivesARecordingThatIsOverTheBudget(t *testing.T) {
	ended := make(chan error, 1)
	srv, err := server.Start(server.Options{Data: t.TempDir(), RecordingBytes: 1, OnRecorded: func(_ string, err error) { ended <- err }})
	if err != nil {
		t.Fatal(err)
	}
	defer srv.Close()
	client := tandem.Connect("", tandem.Options{Network: srv.Network()})
	defer client.Close()
	room, err := client.Create("Dogs", tandem.RoomOptions{Record: true}).Wait(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if err := <-ended; err == nil || !strings.Contains(err.Error(), "budget") {
		t.Errorf("the recording ended with %v", err)
	}
	if err := level.Set(room, 1).Wait(t.Context()); err != nil {
		t.Errorf("the room then gives %v", err)
	}
}

func TestASeedGivesTheSameFile(t *testing.T) {
	var files [2][]byte
	for i := range files {
		p := newParty(t, 7)
		p.play(time.Second)
		files[i], _ = os.ReadFile(p.FinishRecordings()[0])
	}
	if len(files[0]) == 0 || !bytes.Equal(files[0], files[1]) {
		t.Errorf("the files differ, with %d and %d bytes", len(files[0]), len(files[1]))
	}
}

func TestAMessageThatTwoHostsWereGivenReplaysOnce(t *testing.T) {
	p := newParty(t, 1)
	host, _ := p.enter("Ada", tandem.RoomOptions{})
	_, live := p.enter("Bo", tandem.RoomOptions{})
	host.Kill()
	coin.Send(live, tandem.Host, 1)
	p.Run(10 * time.Second)

	r, count := open(t, p.FinishRecordings()[0]), 0
	coin.Handle(r.Room(), func(tandem.Peer, int) { count++ })
	if r.Advance(time.Hour); count != 1 || r.Room().Host().Name() != "Bo" {
		t.Errorf("it came %d times, and the host is %q", count, r.Room().Host().Name())
	}
}

type brokenDisk struct{}

func (brokenDisk) Write([]byte) (int, error) { return 0, os.ErrPermission }

func TestARecorderSaysWhatWentWrong(t *testing.T) {
	_, live := newParty(t, 1).enter("Ada", tandem.RoomOptions{})
	if _, err := replay.RecordFile(live, filepath.Join(t.TempDir(), "absent", "a")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing folder gives %v", err)
	}
	recorder, _ := replay.Record(live, brokenDisk{})
	if _, err := replay.Record(live, brokenDisk{}); !errors.Is(err, tandem.ErrBadRequest) {
		t.Errorf("a second recording gives %v", err)
	}
	if err := recorder.Close(); !errors.Is(err, os.ErrPermission) || !errors.Is(recorder.Err(), err) {
		t.Errorf("a broken disk gives %v", err)
	}
	live.Leave()
	if _, err := replay.Record(live, brokenDisk{}); !errors.Is(err, tandem.ErrNotInRoom) {
		t.Errorf("a room that was left gives %v", err)
	}
}
