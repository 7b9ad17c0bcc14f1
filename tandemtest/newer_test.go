package tandemtest

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/wire"
)

// stateVersion is the place in a checkpoint of the version of the room's state.
func stateVersion(checkpoint []byte) *byte {
	const envelope, times = 4, 24
	r := wire.NewReader(checkpoint[envelope:])
	r = wire.NewReader(r.Bytes()[times:])
	r.Bytes() // the password
	r = wire.NewReader(r.Bytes())
	return &r.Bytes()[0]
}

func TestANodeLeavesALaterReleasesRoomAsItIs(t *testing.T) {
	first := func(value []byte) *byte { return &value[0] }
	for name, c := range map[string]struct {
		bucket  store.Bucket
		prefix  string
		version func([]byte) *byte
	}{
		"record": {store.Directory, store.Key("room"), first}, "checkpoint": {store.Checkpoints, "", first}, "state": {store.Checkpoints, "", stateVersion},
	} {
		t.Run(name, func(t *testing.T) {
			s := New(t, Options{Nodes: 1, Link: "rtt=10ms"})
			ada := s.enterAt(0, "dogs")
			s.RestartNode(0, 20*time.Second)
			s.Run(time.Second)
			ada.Kill()
			s.Run(15 * time.Second)
			only := func(b store.Bucket, prefix string) store.Entry {
				keys, _ := s.world.Store.Keys(t.Context(), b, prefix)
				if len(keys) != 1 {
					t.Fatalf("the bucket %v has %q", b, keys)
				}
				entry, _ := s.world.Store.Get(t.Context(), b, keys[0])
				return entry
			}
			entry := only(c.bucket, c.prefix)
			newer := bytes.Clone(entry.Value)
			*c.version(newer)++
			if _, err := s.world.Store.Put(t.Context(), c.bucket, entry.Key, newer, entry.Revision); err != nil {
				t.Fatal(err)
			}
			checkpoint := only(store.Checkpoints, "")

			s.Run(10 * time.Second)
			bo := s.connectTo(0)
			if _, err := bo.JoinOrCreate("dogs", everyone).Wait(t.Context()); err == nil || !strings.Contains(err.Error(), "upgrade") {
				t.Errorf("a join gives %v", err)
			}
			bo.Close()
			s.Run(25 * time.Minute)
			only(store.Directory, store.Key("room"))
			if only(store.Checkpoints, "").Revision != checkpoint.Revision || !bytes.Equal(only(c.bucket, c.prefix).Value, newer) {
				t.Error("it has been written over")
			}
		})
	}
}
