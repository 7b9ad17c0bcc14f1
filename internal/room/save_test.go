package room

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/value"
)

var rewrite = flag.Bool("rewrite", false, "write the golden save anew, which only a new format may")

const goldenSave = "testdata/format1.tandemsave"

func load(l *limits.Set, file []byte) (*State, time.Duration, *fault.Error) {
	return Load(l, Settings{}.WithDefaults(l), nil, file)
}

// checkSave has any room's save load, and loses nothing in saving that again.
func (p *pair) checkSave() {
	// Loading holds the time of a stream's value to that of the save, so none may be later.
	file := p.server.Save(p.limits, latestSavedTime)
	loaded, at, err := load(p.limits, file)
	if err != nil || at != latestSavedTime || len(file) > LongestSave(p.limits) {
		p.t.Fatalf("a save of %d bytes loads at %v: %v", len(file), at, err)
	}
	if again := loaded.Save(p.limits, at); !bytes.Equal(again, file) {
		p.t.Fatalf("the save is\n%x, and after loading\n%x", file, again)
	}
}

// farm has one of everything that a save holds.
func farm() *saveFile {
	three := Property{Value: value.OfInteger(3)}
	return &saveFile{
		at: 90 * time.Second, round: 2, lastID: 9, creator: "anon:ada", handOver: []byte("world"),
		fields: []Field{{"day", Property{Value: three.Value, Listed: true, Counter: true, Shared: true, Min: -1, Max: 9}}},
		players: []absentee{
			{identity: identity{"anon:ada", "Ada", 0}, ids: []PlayerID{2}, fields: []Field{{"hat", three}}},
			{identity: identity{"anon:ada", "Al", 1}, ids: []PlayerID{3, 4}, fields: []Field{{"laps", Property{Value: three.Value, PerRound: true}}}},
		},
		objects: []savedObject{
			{6, Blueprint{Traits{Kind: "dog", Zone: "yard", Keep: true, Locked: true}, []Field{{"hearts", three}}, Sample{Value: []byte{7}, Written: time.Second}}, true},
			{7, Blueprint{Traits: Traits{Kind: "door", Key: "gate", Keep: true, PerRound: true}}, false},
		},
		claims:      []Claimed{{"orb/1", Claim{Player: 3, PerRound: true}}},
		placed:      []savedPlacement{{"gate", Placement{7, true}}, {"vase", Placement{Object: 8}}},
		entriesLeft: 100,
	}
}

func describe(s *State) string {
	var b strings.Builder
	fmt.Fprintln(&b, "round", s.Round, fieldsOf(&s.Props), string(s.Inheritance(s.Host)), s.Claims.rows, s.Placed.rows)
	for p := range s.Players.All() {
		fmt.Fprintln(&b, p.ID, p.Name, fieldsOf(&p.Props))
	}
	for o := range s.Objects.All() {
		fmt.Fprintf(&b, "%d of %d %v %v %v %v\n", o.ID, o.Owner, o.Traits, fieldsOf(&o.Props), o.Stream.Value, o.Stream.Written)
	}
	return b.String()
}

func TestTheFirstFormatStaysReadable(t *testing.T) {
	if *rewrite {
		if err := os.WriteFile(goldenSave, farm().encode(0), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	file, err := os.ReadFile(goldenSave)
	if err != nil || !bytes.Equal(file, farm().encode(0)) {
		t.Fatalf("the format has changed, so it needs a new version: %v", err)
	}
	s, at, refusal := load(limits.Defaults(), file)
	if refusal != nil || at != 90*time.Second {
		t.Fatal(at, refusal)
	}
	if _, err := s.Admit(limits.Defaults(), Party{Account: "anon:ada", Players: []string{"Al", "Ada"}}); err != nil {
		t.Fatal(err)
	}
	const want = `round 2 [{day {[3] false true true true -1 9}}] world [{orb/1 {11 false true}}] [{gate {7 true}} {vase {8 false}}]
11 Al [{laps {[3] true false false false 0 0}}]
12 Ada [{hat {[3] false false false false 0 0}}]
6 of 10 {dog yard  true true false} [{hearts {[3] false false false false 0 0}}] [7] 1s
7 of 0 {door  gate true false true} [] [] 0s
`
	if got := describe(s); got != want {
		t.Errorf("the room is\n%s", got)
	}
}

func TestEveryCutAndEveryFlippedBitIsRefused(t *testing.T) {
	file, l := farm().encode(0), limits.Defaults()
	for i := range file {
		if _, _, err := load(l, file[:i]); i > 0 && (err == nil || !strings.Contains(err.Detail, "truncated")) {
			t.Errorf("its first %d bytes give %v", i, err)
		}
		for bit := range 8 {
			flipped := slices.Clone(file)
			flipped[i] ^= 1 << bit
			if _, _, err := load(l, flipped); err == nil {
				t.Errorf("it loads with bit %d of byte %d flipped", bit, i)
			}
		}
	}
	file[len(saveMagic)]++
	if _, _, err := load(l, file); err == nil || err.Code != fault.WrongVersion {
		t.Errorf("a newer format gives %v", err)
	}
	if _, _, err := load(l, []byte("PK")); err == nil || !strings.Contains(err.Detail, "not a Tandem save") {
		t.Errorf("another kind of file gives %v", err)
	}
}

func TestAnEditedSaveIsHeldToTheRoomsRules(t *testing.T) {
	type edit = func(*saveFile, *limits.Set)
	for words, edit := range map[string]edit{
		"time (-1s)":               func(f *saveFile, _ *limits.Set) { f.at = -time.Second },
		"round (0)":                func(f *saveFile, _ *limits.Set) { f.round = 0 },
		"last id (9007":            func(f *saveFile, _ *limits.Set) { f.lastID = 1 << 53 },
		"id 7 was never issued":    func(f *saveFile, _ *limits.Set) { f.lastID = 6 },
		"id 2 was never issued, o": func(f *saveFile, _ *limits.Set) { f.objects[0].id = 2 },
		"out of order":             func(f *saveFile, _ *limits.Set) { slices.Reverse(f.objects) },
		"is not CBOR":              func(f *saveFile, _ *limits.Set) { f.players[0].fields[0].Value = nil },
		"must be from -1 to 2":     func(f *saveFile, _ *limits.Set) { f.fields[0].Max = 2 },
		"control character":        func(f *saveFile, _ *limits.Set) { f.claims[0].Key = "\n" },
		"the kind is empty":        func(f *saveFile, _ *limits.Set) { f.objects[0].Kind = "" },
		"is there twice":           func(f *saveFile, _ *limits.Set) { f.players[1].identity = f.players[0].identity },
		`player "Ada" has a bad`:   func(f *saveFile, _ *limits.Set) { f.players[0].ids = nil },
		"by no player":             func(f *saveFile, _ *limits.Set) { f.claims[0].Player = 10 },
		"places the wrong object":  func(f *saveFile, _ *limits.Set) { f.placed[1].Object = 6 },
		"is not placed":            func(f *saveFile, _ *limits.Set) { f.placed = nil },
		"stream_bytes":             func(f *saveFile, _ *limits.Set) { f.objects[0].Stream.Value = make([]byte, 1000) },
		"room_claims":              func(f *saveFile, l *limits.Set) { l[limits.RoomClaims], f.claims = 1, slices.Repeat(f.claims, 2) },
		"room_objects":             func(_ *saveFile, l *limits.Set) { l[limits.RoomObjects] = 1 },
		"absent_players":           func(_ *saveFile, l *limits.Set) { l[limits.AbsentPlayers] = 1 },
		"hand_over_bytes":          func(_ *saveFile, l *limits.Set) { l[limits.HandOverBytes] = 1 },
		"listing_bytes":            func(_ *saveFile, l *limits.Set) { l[limits.ListingBytes] = 1 },
		"room_bytes":               func(_ *saveFile, l *limits.Set) { l[limits.RoomBytes] = 400 },
		"more entries":             func(f *saveFile, l *limits.Set) { l[limits.RoomBytes], f.fields = 400, make([]Field, 2000) },
	} {
		f, l := farm(), limits.Defaults()
		edit(f, l)
		if _, _, err := load(l, f.encode(0)); err == nil || !strings.Contains(err.Detail, words) {
			t.Errorf("got %v, want an error with %q", err, words)
		}
	}
}

// FuzzSave gives each body a true header and checksum, or it would get no further.
func FuzzSave(f *testing.F) {
	file := farm().encode(0)
	f.Add(file[saveHeader : len(file)-saveChecksum])
	f.Fuzz(func(t *testing.T, body []byte) {
		p := &pair{t: t, limits: limits.Defaults()}
		_, _, _ = load(p.limits, body)
		sealed := append(binary.LittleEndian.AppendUint32(slices.Clone(file[:saveHeader-4]), uint32(len(body))), body...)
		var err *fault.Error
		if p.server, _, err = load(p.limits, binary.LittleEndian.AppendUint32(sealed, crc32.ChecksumIEEE(sealed))); err != nil {
			return
		}
		p.replica = restored(t, snapshot(p.server))
		changes, _ := p.server.Admit(p.limits, Party{Account: "anon:ada", Players: []string{"Ada", "Bo"}})
		p.replicate(changes)
		p.decide(p.server.Host, []Op{&NextRound{}})
		p.replicate(p.server.Remove(p.server.Host, allFit))
		p.checkSave()
	})
}

// BenchmarkSave is the time that a room's loop gives to the most that the default limits allow.
func BenchmarkSave(b *testing.B) {
	l := limits.Defaults()
	s, _ := New(l, Settings{}.WithDefaults(l), nil)
	for i := 0; s.size < l[limits.RoomBytes]-200; i++ {
		putEntry(s, &s.Props, fmt.Sprint("tile/", i), Property{Value: append([]byte{0x58, 64}, make([]byte, 64)...)})
	}
	file := s.Save(l, 0)
	b.Run("save", func(b *testing.B) {
		for b.Loop() {
			s.Save(l, 0)
		}
	})
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			if _, _, err := load(l, file); err != nil {
				b.Fatal(err)
			}
		}
	})
}
