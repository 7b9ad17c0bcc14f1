package protocol

import (
	"bytes"
	"math"
	"net/netip"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/seeded"
	"github.com/tandem/tandem/internal/wire"
)

func smallRoom() *room.State {
	l := limits.Defaults()
	state, _ := room.New(l, room.Settings{}.WithDefaults(l), []room.Field{level})
	state.Name, state.Code = "Dogs", "K7WF3H"
	_, _ = state.Admit(l, room.Party{Name: "Ada", Players: []string{"Ada"}})
	state.Work = 0 // not replicated
	return state
}

var level = room.Field{Key: "level", Property: room.Property{Value: []byte{3}, Listed: true}}

// examples has a message of every type.
func examples() []Message {
	filter := []Condition{{Key: "mode", Value: []byte{1}}, {Key: "skill", Min: 1, Max: 2.5}}
	return []Message{
		&Hello{App: "race", Version: "1.2", Name: "Küche", Sent: time.Hour},
		&Welcome{Pong: Pong{time.Second, time.Minute, time.Hour}, Limits: *limits.Defaults()},
		&Answer{ID: 3, Results: []int64{9, -1}},
		&Answer{ID: 4, Err: &fault.Error{Code: fault.TooLarge, Detail: "too much", Limit: "room_bytes"}},
		&Join{ID: 1, Visit: 1, Mode: QuickJoin, Players: []string{"Ada", ""}, Filter: filter, Fields: []room.Field{level}},
		&Entered{ID: 1, Created: true, Peer: 1, Origin: time.Hour, Beat: time.Millisecond, State: smallRoom()},
		&Reset{Decided: 7, State: smallRoom()},
		&Redirect{Fresh: true, Address: "b.example:7777", Taken: 3, Ticket: []byte{1}},
		&Offer{Visit: 1, Key: [32]byte{1}, Local: []netip.AddrPort{netip.MustParseAddrPort("10.0.0.2:9")}},
		&Nodes{Addresses: []string{"b.example:7777", "c.example:7777"}},
		&Introduce{Peer: 3, Dials: true, Seen: netip.MustParseAddrPort("[2001:db8::1]:9"), Secret: [16]byte{2}},
		&Leave{ID: 8},
		&Removed{Decided: 7, Err: fault.New(fault.Kicked, "out")},
		&Update{ID: 2, Update: room.Update{Term: 1, Round: 1, Ops: []room.Op{&room.Write{Field: level}, &room.NextRound{}}}},
		&Commit{Changes: []room.Change{&room.Written{Field: level, By: 1}, &room.Released{Key: "orb"}}},
		&List{ID: 5, Watch: true, After: 4, Size: 10, Filter: filter},
		&Unwatch{List: 5},
		&Bequeath{ID: 6, Term: 2, State: []byte("coins")},
		&Join{ID: 1, Mode: Create, Load: "spring", Saved: []byte("file")},
		&Save{ID: 7, Term: 2, Slot: "spring"},
		&Export{ID: 8, Term: 2},
		&ListSaves{ID: 9},
		&ReadSave{ID: 10, Slot: "spring"},
		&DeleteSave{ID: 11, Slot: "spring"},
		&Submit{ID: 7, Board: Board{Name: "lap", LowerWins: true}, Player: 2, Term: 1, Value: 41.25, Ghost: []byte("run")},
		&ListScores{ID: 8, Board: Board{Name: "lap"}, Around: true, Player: 2, Offset: 3, Count: 10},
		&FetchGhost{ID: 9, Board: Board{Name: "lap"}, Ghost: 300},
		&Inherited{Term: 3, State: []byte("coins")},
		&Page{ID: 5, Next: 9, Rooms: []Listing{{Serial: 6, Unchanged: true}, {Serial: 9, Name: "Dogs", Players: 1, MaxPlayers: 8, Fields: []room.Field{level}}}},
		&Cast{Visit: 1, Round: 1, Send: room.Send{Audience: room.ToPeers, Peers: []room.PeerID{3}, Name: "puff", Value: []byte{0}}},
		&Delivered{Visit: 1, Sent: room.Sent{From: 1, Name: "puff", Value: []byte{0}}},
	}
}

func blank(like Message) Message {
	return reflect.New(reflect.TypeOf(like).Elem()).Interface().(Message)
}

func TestEveryMessageSurvivesTheWireAndFieldsOfALaterVersion(t *testing.T) {
	for _, sent := range examples() {
		frame, rest, ok := Cut(Append(nil, sent))
		if !ok || len(rest) > 0 || frame.Type != sent.Type() {
			t.Fatalf("a %T is not one frame", sent)
		}
		frame.Body = append(frame.Body, "a later field"...)
		if got := blank(sent); frame.Decode(got) != nil || !reflect.DeepEqual(got, sent) {
			t.Errorf("sent %+v, got %+v", sent, got)
		}
	}
}

func TestAMessageThatIsCutShortIsRefused(t *testing.T) {
	for _, sent := range examples() {
		frame, _, _ := Cut(Append(nil, sent))
		whole := len(frame.Body)
		if frame.Type == TypeCast || frame.Type == TypeDelivered || frame.Type == TypeReset {
			whole-- // a moment or the flags may be left out
		}
		for length := range whole {
			if (Frame{Body: frame.Body[:length]}).Decode(blank(sent)) == nil {
				t.Errorf("%d of the %d bytes of a %T decode", length, len(frame.Body), sent)
			}
		}
	}
}

func TestAChangeOfAnUnknownKindIsSkipped(t *testing.T) {
	known, _, _ := Cut(Append(nil, &Commit{Changes: []room.Change{&room.Released{Key: "orb"}}}))
	var commit Commit
	err := Frame{Body: slices.Concat([]byte{0, 2, 99, 3, 1, 2, 3}, known.Body[2:])}.Decode(&commit)
	if err != nil || !reflect.DeepEqual(commit.Changes, []room.Change{nil, &room.Released{Key: "orb"}}) {
		t.Errorf("got %v, %v", commit.Changes, err)
	}
}

// trickle is an ordered lane on which only some bytes have come.
type trickle struct {
	bytes []byte
	come  int
}

func (s *trickle) Readable() int { return s.come }

func (s *trickle) Read(dst []byte, most int) []byte {
	n := min(most, s.come)
	dst, s.bytes, s.come = append(dst, s.bytes[:n]...), s.bytes[n:], s.come-n
	return dst
}

func assemble(stream []byte, most int, step func() int) (frames []Frame, err error) {
	var a Assembler
	for source := (&trickle{bytes: stream}); len(source.bytes) > 0; {
		source.come = min(step(), len(source.bytes))
		for {
			frame, ok, err := a.Next(source, most)
			if err != nil {
				return frames, err
			}
			if !ok {
				break
			}
			frames = append(frames, frame)
		}
	}
	return frames, nil
}

func TestFramesComeOutWholeHoweverTheBytesComeIn(t *testing.T) {
	const most = 5000
	seeded.Check(t, func(t *rapid.T) {
		var stream []byte
		sizes := rapid.SliceOfN(rapid.OneOf(rapid.IntRange(0, 200), rapid.IntRange(most-1, most+1), rapid.IntRange(0, 4*most)), 1, 8).Draw(t, "sizes")
		for i, size := range sizes {
			stream = wire.AppendBytes(append(stream, byte(i)), bytes.Repeat([]byte{byte(i)}, size))
		}
		step := rapid.SampledFrom([]int{1, 7, 1000, 1 << 20}).Draw(t, "step")
		frames, err := assemble(stream, most, func() int { return step })
		if err != nil || len(frames) != len(sizes) {
			t.Fatalf("%d frames and the error %v", len(frames), err)
		}
		for i, frame := range frames {
			want := Frame{Type: Type(i), Body: bytes.Repeat([]byte{byte(i)}, sizes[i])}
			if sizes[i] > most {
				want.Oversized, want.Body = uint64(sizes[i]), want.Body[:10]
			}
			if frame.Type != want.Type || frame.Oversized != want.Oversized || !bytes.Equal(frame.Body, want.Body) {
				t.Fatalf("frame %d has %d bytes of type %d", i, len(frame.Body), frame.Type)
			}
		}
	})
}

func TestAClaimedLengthTakesNoMemory(t *testing.T) {
	var a Assembler
	header := wire.AppendUint([]byte{byte(TypeUpdate)}, 1<<29)
	if _, ok, err := a.Next(&trickle{header, len(header)}, 1<<30); ok || err != nil || cap(a.buffer) > 64 {
		t.Errorf("ok %v, error %v, %d bytes held", ok, err, cap(a.buffer))
	}
}

func TestTheLargestStreamValueFitsBesideAPong(t *testing.T) {
	const latest = largestNumber * time.Microsecond
	packet := AppendPong(nil, Pong{latest / 2, latest / 2, latest})
	if len(packet) > LongestClockFrame {
		t.Errorf("a pong has %d bytes", len(packet))
	}
	const longestHead = 9
	sample := room.Sample{Value: make([]byte, limits.StreamBytes.Most()+longestHead), Sequence: largestNumber, Written: latest}
	w := NewStreamsWriter(packet, lane.MinFreshRoom-len(packet), math.MaxUint32)
	if !w.Add(largestNumber, largestNumber, &sample) {
		t.Error("it does not fit")
	}
}

func TestStreamValuesSurviveTheWireAndKeepToTheirRoom(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		space := rapid.IntRange(0, 1200).Draw(t, "room")
		w := NewStreamsWriter([]byte("before"), space, 7)
		var sent []StreamValue
		for range rapid.IntRange(0, 20).Draw(t, "values") {
			number := rapid.Uint64Range(0, largestNumber)
			v := StreamValue{Object: room.ObjectID(number.Draw(t, "object")), Generation: number.Draw(t, "generation"), Sample: room.Sample{
				Value:    rapid.SliceOfN(rapid.Byte(), 1, 200).Draw(t, "value"),
				Sequence: number.Draw(t, "sequence"), Written: time.Duration(number.Draw(t, "written")) * time.Microsecond,
			}}
			if w.Add(v.Object, v.Generation, &v.Sample) {
				sent = append(sent, v)
			}
		}
		datagram, ok := bytes.CutPrefix(w.Finish(BeatAimed|5), []byte("before"))
		if !ok || len(datagram) > space || (len(datagram) == 0) != (len(sent) == 0) {
			t.Fatalf("%d values took %d of %d bytes", len(sent), len(datagram), space)
		}
		frame, _, _ := Cut(datagram)
		var got []StreamValue
		r := NewStreamsReader(frame.Body)
		for v := (StreamValue{}); r.Next(&v); {
			got = append(got, v)
		}
		if !reflect.DeepEqual(got, sent) || len(sent) > 0 && (r.Visit != 7 || r.Mark != BeatAimed|5) {
			t.Fatalf("sent %v, got %v", sent, got)
		}
	})
}

// Whatever decodes must encode to something that decodes to the same.
func FuzzMessages(f *testing.F) {
	kinds := examples()
	for i, m := range kinds {
		frame, _, _ := Cut(Append(nil, m))
		f.Add(uint8(i), frame.Body)
	}
	f.Fuzz(func(t *testing.T, kind uint8, body []byte) {
		first := blank(kinds[int(kind)%len(kinds)])
		if (Frame{Body: body}).Decode(first) != nil {
			return
		}
		encoded := Append(nil, first)
		frame, _, _ := Cut(encoded)
		if second := blank(first); frame.Decode(second) != nil || !bytes.Equal(Append(nil, second), encoded) {
			t.Errorf("%+v became %+v", first, second)
		}
	})
}

func FuzzAssembler(f *testing.F) {
	f.Add(Append(Append(nil, examples()[0]), examples()[1]), uint8(3))
	f.Fuzz(func(t *testing.T, stream []byte, step uint8) {
		whole, wholeErr := assemble(stream, 100, func() int { return len(stream) })
		pieces, piecesErr := assemble(stream, 100, func() int { return int(step) + 1 })
		same := func(a, b Frame) bool {
			return a.Type == b.Type && a.Oversized == b.Oversized && bytes.Equal(a.Body, b.Body)
		}
		if !slices.EqualFunc(whole, pieces, same) || (wholeErr == nil) != (piecesErr == nil) {
			t.Errorf("at once %v, %v; in pieces %v, %v", whole, wholeErr, pieces, piecesErr)
		}
	})
}

func FuzzDatagrams(f *testing.F) {
	w := NewStreamsWriter(AppendPong(AppendPing(nil, time.Second, Paused), Pong{1000, 2000, 3000}), 100, 1)
	w.Add(3, 1, &room.Sample{Value: []byte{1}, Sequence: 1, Written: time.Second})
	f.Add(w.Finish(0))
	f.Fuzz(func(t *testing.T, datagram []byte) {
		for frame, rest, ok := Cut(datagram); ok; frame, rest, ok = Cut(rest) {
			pinged, _, _ := ReadPing(frame.Body)
			if pong, _ := ReadPong(frame.Body); pinged < 0 || pong.Received < 0 || pong.Sent < pong.Received {
				t.Errorf("the times %v and %+v are impossible", pinged, pong)
			}
			r := NewStreamsReader(frame.Body)
			for v := (StreamValue{}); r.Next(&v); {
				if len(v.Value) == 0 || v.Written < 0 || v.Sequence > largestNumber {
					t.Errorf("%+v is impossible", v)
				}
			}
		}
	})
}
