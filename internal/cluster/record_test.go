package cluster

import (
	"bytes"
	"encoding/hex"
	"reflect"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/wire"
)

const (
	goldenHeartbeat  = "01" + "02" + "03613a31" + "40420f0000000000" + "030802"
	goldenRecord     = "01" + "07" + "02" + "0472616365" + "0131" + "01" + "01" + "11" + "0904" + "04446f6773" + "06414243444546" + "020800" + "40420f0000000000" + "01" + "0500000000000000"
	goldenCheckpoint = "01" + "01" + "02" + "03" + "04726f6f6d"
)

type stored[T any] interface {
	*T
	layout(*wire.Codec)
}

func unhex(golden string) []byte {
	b, _ := hex.DecodeString(golden)
	return b
}

// Two releases share a store during a deploy, so a later one's fields are skipped, and its
// versions refused.
func expectGolden[T any, P stored[T]](t *testing.T, golden string, want T) {
	t.Helper()
	var got T
	if err := wire.Decode(unhex(golden+"ff"), P(&got).layout); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("it reads as %+v, %v", got, err)
	}
	if written := hex.EncodeToString(wire.Encode(nil, P(&want).layout)); written != golden {
		t.Errorf("%+v is written as %s", want, written)
	}
	if wire.Decode(unhex("02"+golden[2:]), P(new(T)).layout) == nil {
		t.Errorf("version 2 of a %T is read", want)
	}
}

func TestWhatVersionOneStoredIsStillReadAndWritten(t *testing.T) {
	expectGolden(t, goldenHeartbeat, heartbeat{Load: Load{3, 8, 2}, address: "a:1", evicted: true, at: time.Second})
	expectGolden(t, goldenCheckpoint, Checkpoint{Room: []byte("room"), Exact: true, Crashes: 3, epoch: 2})
	summary := lobby.Summary{
		App: lobby.App{ID: "race", Version: "1"}, Hidden: true, Spectators: 1,
		Listing: protocol.Listing{Serial: 9, HasPassword: true, Name: "Dogs", Code: "ABCDEF", Players: 2, MaxPlayers: 8},
	}
	expectGolden(t, goldenRecord, record{Notice{summary, []Tag{5}, time.Second}, 7, 2})

	keys := [...]string{nodeKey(7), roomKey(lobby.Slot{App: "race", Name: "dogs"}), checkpointKey(9)}
	if keys != [...]string{"_bm9kZQ._MDAwMDAwMDc", "_cm9vbQ._cmFjZQ._ZG9ncw._._MA", "_OQ"} {
		t.Errorf("the keys are %q", keys)
	}
}

func fuzzLayout[T any, P stored[T]](f *testing.F, golden string) {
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

func FuzzHeartbeat(f *testing.F)  { fuzzLayout[heartbeat](f, goldenHeartbeat) }
func FuzzRecord(f *testing.F)     { fuzzLayout[record](f, goldenRecord) }
func FuzzCheckpoint(f *testing.F) { fuzzLayout[Checkpoint](f, goldenCheckpoint) }
