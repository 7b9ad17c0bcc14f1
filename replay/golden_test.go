package replay_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tandem/tandem"
)

// Players keep their recordings, so never write this file again: a later format
// gets one of its own beside it.
func TestARecordingInFormat1StillPlays(t *testing.T) {
	r := open(t, "testdata/format1.tandem")
	want, err := os.ReadFile("testdata/format1.txt")
	if err != nil {
		t.Fatal(err)
	}
	if got := transcript(r.Room(), func() { r.Advance(r.Duration()) }); got != strings.ReplaceAll(string(want), "\r", "") || r.Err() != nil {
		t.Errorf("it plays with %v as\n%s", r.Err(), got)
	}
	expectToEndAs(t, r, stateOf(r.Room())) // its seek starts from a keyframe
}

// transcript uses no other package's wording, which may change.
func transcript(room *tandem.Room, play func()) string {
	var text strings.Builder
	note := func(what ...any) { fmt.Fprintln(&text, append([]any{room.Time()}, what...)...) }
	level.Handle(room, func(_ *tandem.Room, n int) { note("level", n) })
	best.Handle(room, func(p tandem.Player, n int) { note("best", p.Name(), n) })
	pose.Handle(room, func(o tandem.Object, v [4]float32) { note("pose", o.ID(), v, o.StreamTime()) })
	chat.Handle(room, func(from tandem.Peer, line string) { note("chat", from.Name(), line) })
	bark.Handle(room, func(from tandem.Peer, n int) { note("bark", from.Name(), n) })
	coin.Handle(room, func(from tandem.Peer, n int) { note("coin", from.Name(), n) })
	tandem.On(room, func(e tandem.PlayerJoined) { note("joined", e.Player.Name()) })
	tandem.On(room, func(e tandem.PeerAway) { note("away", e.Peer.Name()) })
	tandem.On(room, func(e tandem.PlayerLeft) { note("left", e.Player.Name()) })
	tandem.On(room, func(e tandem.HostChanged) { note("host", e.Host.Name()) })
	tandem.On(room, func(e tandem.Spawned) { note("spawned", e.Object.ID(), e.Object.Kind(), mood.Get(e.Object)) })
	tandem.On(room, func(e tandem.OwnerChanged) { note("owner", e.Object.ID(), e.Owner.Name()) })
	tandem.On(room, func(e tandem.ZoneChanged) { note("zone", e.Object.ID(), e.Object.Zone()) })
	tandem.On(room, func(e tandem.LockChanged) { note("locked", e.Object.ID(), e.Object.Locked()) })
	tandem.On(room, func(e tandem.Despawned) { note("despawned", e.Object.ID()) })
	tandem.On(room, func(e tandem.Claimed) { note("claimed", e.Key, e.Player.Name()) })
	tandem.On(room, func(e tandem.Released) { note("released", e.Key) })
	tandem.On(room, func(e tandem.RoundStarted) { note("round", e.Round) })
	tandem.On(room, func(tandem.SettingsChanged) { note("max", room.Settings().MaxPlayers) })
	tandem.On(room, func(tandem.Reset) { note("reset") })
	play()
	note("end", room.Name(), len(room.Players()), coins.Get(room))
	return text.String()
}
