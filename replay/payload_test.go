package replay_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/bridge"
	"github.com/tandem/tandem/replay"
	"github.com/tandem/tandem/tandemtest"
)

func payloadsIn(t *testing.T, path string) (got []string) {
	r := open(t, path)
	netcode := bridge.AuthorityOf(r.Room())
	netcode.OnPayload(func(from tandem.PeerID, payload []byte) {
		got = append(got, fmt.Sprintf("%s: %s", r.Room().Peer(from).Name(), payload))
		// A replay sends nothing.
		netcode.Cast(from, payload)
		netcode.Tell(from, payload)
		netcode.Film(payload)
		netcode.Bequeath(payload, nil)
	})
	tandem.On(r.Room(), func(e tandem.Received) { t.Errorf("the game got %+v", e) })
	tandem.On(r.Room(), func(e tandem.Refused) { t.Errorf("the game got %v", e.Err) })
	r.Advance(time.Hour)
	if !netcode.Replaying() || netcode.Inheritance() != nil || r.Err() != nil {
		t.Errorf("replaying: %v; inheritance: %q; cut: %v", netcode.Replaying(), netcode.Inheritance(), r.Err())
	}
	return got
}

func TestTheServerRecordsFilmAndAClientAlsoThePayloadsThatItGot(t *testing.T) {
	p := &party{Sim: tandemtest.New(t, tandemtest.Options{Link: "rtt=40ms", RecordTo: t.TempDir()}), t: t}
	_, adasRoom := p.enter("Ada", tandem.RoomOptions{})
	_, bosRoom := p.enter("Bo", tandem.RoomOptions{})
	ada, bo, path := bridge.AuthorityOf(adasRoom), bridge.AuthorityOf(bosRoom), filepath.Join(t.TempDir(), "bo.tandem")
	recorder, err := replay.RecordFile(bosRoom, path)
	if err != nil {
		t.Fatal(err)
	}
	for netcode, want := range map[bridge.Authority]bool{ada: false, bo: true} {
		if byServer, here := netcode.Recorded(); !byServer || here != want {
			t.Errorf("recorded by the server: %v; here: %v, want %v", byServer, here, want)
		}
	}
	for _, step := range []func(){
		func() { ada.Film([]byte("first film")) },
		func() { ada.Cast(bosRoom.Self().ID(), []byte("cast")) },
		func() { ada.Tell(bosRoom.Self().ID(), []byte("told")) },
		func() { bo.Cast(adasRoom.Self().ID(), []byte("input")) },
		func() { bo.Film([]byte("not the host")) },
		func() { ada.Bequeath([]byte("secret"), nil) },
		func() { adasRoom.HandOver(bosRoom.Self()); ada.Film([]byte("deposed")) },
		func() { bo.Film([]byte("second film")) },
	} {
		step()
		p.Run(time.Second)
	}
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string][]string{
		p.FinishRecordings()[0]: {"Ada: first film", "Bo: second film"},
		path:                    {"Ada: cast", "Ada: told", "Bo: second film"},
	} {
		if got := payloadsIn(t, path); !slices.Equal(got, want) {
			t.Errorf("%s has %q, want %q", path, got, want)
		}
	}
}
