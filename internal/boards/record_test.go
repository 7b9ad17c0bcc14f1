package boards

import (
	"encoding/hex"
	"testing"
)

const (
	goldenKey    = "_cmFjZQ._bGFwL21lYWRvdw._bG93._YWRh._QWw"
	goldenRecord = "01" + "0000000000a04440" + "03" + "ac02" + "02416c"
)

func TestWhatVersionOneStoredIsStillReadAndWritten(t *testing.T) {
	id, who := ID{"race", "lap/meadow", true}, Entrant{"ada", "Al"}
	if gotID, gotWho, ok := parseScoreKey(goldenKey); !ok || gotID != id || gotWho != who || id.scoreKey(who) != goldenKey {
		t.Errorf("the key reads as %v, %v and is written as %s", gotID, gotWho, id.scoreKey(who))
	}
	if key := id.ghostKey(300); key != "_cmFjZQ._bGFwL21lYWRvdw._bG93._MzAw" {
		t.Errorf("the ghost's key is %s", key)
	}
	want := record{value: 41.25, turn: 3, ghost: 300, name: "Al"}
	stored, _ := hex.DecodeString(goldenRecord)
	if got, err := decodeRecord(stored); err != nil || got != want || hex.EncodeToString(want.encode()) != goldenRecord {
		t.Errorf("the record reads as %v, %v and is written as %x", got, err, want.encode())
	}
}

func FuzzRecord(f *testing.F) {
	stored, _ := hex.DecodeString(goldenRecord)
	f.Add(goldenKey, stored)
	f.Fuzz(func(t *testing.T, key string, stored []byte) {
		if id, who, ok := parseScoreKey(key); ok && id.scoreKey(who) != key {
			t.Errorf("%q is written back as %q", key, id.scoreKey(who))
		}
		if r, err := decodeRecord(stored); err == nil {
			if again, err := decodeRecord(r.encode()); err != nil || again != r {
				t.Errorf("%v is read back as %v, %v", r, again, err)
			}
		}
	})
}
