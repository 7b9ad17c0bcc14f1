package relay

import (
	"bytes"
	"encoding/hex"
	"net/netip"
	"reflect"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
)

const (
	goldenTicket = "01" + "02" + "01" + "01" + "0709" + "026575"
	goldenRoom   = "00a493d6000000000087930300000000e8030000000000002000000000000000000000000000000000000000000000000000000000000000" +
		"006856013800001400081480c3c9010000000000000000000000000001000000000000000100000000000000010000000000000002000000" +
		"000000000100011601034164610000000102034164610006616e6f6e3a310000001006616e6f6e3a31000000000000000000013910010000" +
		"0000000000000000000000000006616e6f6e3a310341646104c00002090102000140420f0000000000030405060901010708010102"
)

func sampleRoom(t *testing.T) packedRoom {
	l := limits.Defaults()
	join := &protocol.Join{Players: []string{"Ada"}, Settings: room.Settings{}.WithDefaults(l)}
	state, _, err := firstState(l, room.Party{Account: "anon:1", Name: "Ada", Players: join.Players}, join)
	if err != nil {
		t.Fatal(err)
	}
	seat := packedSeat{
		token: digest{1}, origin: netip.MustParseAddr("192.0.2.9"), peer: state.Host, visit: 2, mayHost: true, link: 3, clockID: 4, zero: time.Second,
		taken: 5, first: 6, frames: [][]byte{{7}}, decided: 8, refused: refusals{forgotten: 1, ids: []protocol.RequestID{2}}, inheritedIn: 9,
	}
	seat.account.id, seat.account.name = "anon:1", "Ada"
	return packedRoom{wall: time.Hour, at: time.Minute, beat: time.Millisecond, state: state, seats: []packedSeat{seat}}
}

func unhex(golden string) []byte {
	b, _ := hex.DecodeString(golden)
	return b
}

// A deploy has one release take the rooms and joins of another.
func TestWhatTheFirstReleaseHandedOverIsStillRead(t *testing.T) {
	want, got := sampleRoom(t), packedRoom{}
	err := wire.Decode(unhex(goldenRoom), got.layout)
	if written := wire.Encode(nil, want.layout); err != nil || !reflect.DeepEqual(got.seats, want.seats) || !bytes.Equal(wire.Encode(nil, got.layout), written) {
		t.Errorf("the room reads as %+v, %v, and is written as %x", got, err, written)
	}
	var read ticket
	err = wire.Decode(unhex(goldenTicket), read.layout)
	if err != nil || !reflect.DeepEqual(read, ticket{hops: 2, placed: true, tried: []lobby.Tried{{Node: 7, Newest: 9}}, home: "eu"}) {
		t.Errorf("the ticket reads as %+v, %v", read, err)
	}
}

func fuzzLayout[T any, P interface {
	*T
	layout(*wire.Codec)
}](f *testing.F, golden string) {
	f.Add(unhex(golden))
	f.Fuzz(func(t *testing.T, encoded []byte) {
		first, again := P(new(T)), P(new(T))
		if wire.Decode(encoded, first.layout) != nil {
			return
		}
		encoded = wire.Encode(nil, first.layout)
		if err := wire.Decode(encoded, again.layout); err != nil || !bytes.Equal(wire.Encode(nil, again.layout), encoded) {
			t.Fatalf("%+v came back as %+v: %v", first, again, err)
		}
	})
}

func FuzzPackedRoom(f *testing.F) { fuzzLayout[packedRoom](f, goldenRoom) }
func FuzzTicket(f *testing.F)     { fuzzLayout[ticket](f, goldenTicket) }
