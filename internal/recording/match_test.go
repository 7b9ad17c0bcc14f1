package recording

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
)

const tick = 50 * time.Millisecond

// A match is a room whose players stream, and now and then set a property.
type match struct {
	t        testing.TB
	observer room.Observer
	state    *room.State
	random   *rand.Rand
	now      time.Duration
}

func newMatch(t testing.TB, observer room.Observer, players int) *match {
	m := &match{t: t, observer: observer, random: rand.New(rand.NewPCG(1, 2)), state: new(room.State)}
	m.state.Name, m.state.SendRate = "Dogs", 20
	observer.Snapshot(0, m.state)
	for range players {
		id := m.state.LastID + 1
		m.commit(&room.Joined{Peer: room.PeerID(id), Seats: []room.Seat{{Player: room.PlayerID(id + 1)}}},
			&room.Spawned{Object: room.ObjectID(id + 2), Owner: room.PeerID(id)})
	}
	return m
}

func (m *match) commit(changes ...room.Change) {
	for _, change := range changes {
		if err := m.state.Apply(change); err != nil {
			m.t.Fatal(err)
		}
	}
	m.observer.Commit(m.now, m.state, changes)
}

func (m *match) set(key string, value []byte) {
	m.commit(&room.Written{Field: room.Field{Key: key, Property: room.Property{Value: value}}})
}

func (m *match) noise(size int) (b []byte) {
	for len(b) < size {
		b = binary.LittleEndian.AppendUint64(b, m.random.Uint64())
	}
	return b[:size]
}

func (m *match) play(d time.Duration) {
	for end := m.now + d; m.now < end; {
		m.now += tick
		for object := range m.state.Objects.All() {
			object.SetStream(&room.Sample{Value: m.noise(32), Sequence: object.Stream.Sequence + 1, Written: m.now})
			m.observer.Stream(m.now, m.state, object)
		}
		if m.random.IntN(10) == 0 {
			m.set("score", m.noise(4))
			m.observer.Cast(m.now, m.state, &room.Sent{From: 1, Name: "bark", Value: []byte{1}})
		}
	}
}

// record returns the file of a match.
func record(t testing.TB, players int, play func(*match)) []byte {
	var file bytes.Buffer
	m := newMatch(t, Direct(&file, About{App: "race", By: "server"}, func(error) {}), players)
	play(m)
	m.observer.End(m.now)
	return file.Bytes()
}

func open(file []byte) (*File, error) { return Open(bytes.NewReader(file), int64(len(file))) }

func mustOpen(t testing.TB, file []byte) *File {
	t.Helper()
	f, err := open(file)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func encoded(state *room.State) string { return string(wire.Encode(nil, state.Layout)) }

func stateAt(t testing.TB, f *File, at time.Duration) string {
	t.Helper()
	state, _, err := f.Seek(at)
	if err != nil {
		t.Fatal(err)
	}
	return encoded(state)
}
