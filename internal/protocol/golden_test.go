package protocol

import (
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/baseline"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
)

// handCoded has the frames that are no Message.
func handCoded() map[string][]byte {
	streams := NewStreamsWriter(nil, 1000, 3)
	streams.Add(9, 2, fill(&room.Sample{}))
	var mark BeatMark
	return map[string][]byte{
		"Streams": streams.Finish(*fill(&mark)),
		"Ping":    AppendPing(nil, time.Second, *fill(new(Status))),
		"Pong":    AppendPong(nil, Pong{time.Second, time.Minute, time.Hour}),
		"Seen":    AppendSeen(nil, 300),
		"Bypass":  AppendBypass(nil, []room.PeerID{3, 300}),
		"Pulse":   AppendPulse(nil, Pulse{time.Second, time.Minute, time.Millisecond}),
		"Reply":   Append(nil, &Reply{ID: 7, Result: []byte{1, 2}}),
	}
}

// fill gives each field a value by its place, so that fields added at the end change no other.
func fill[T any](pointer T) T {
	fillValue(reflect.ValueOf(pointer).Elem(), 1)
	return pointer
}

func fillValue(v reflect.Value, n int) {
	switch {
	case !v.CanSet():
	case v.Type() == reflect.TypeFor[time.Duration]():
		v.SetInt(int64(n) * int64(time.Second))
	case v.CanInt():
		v.SetInt(int64(n))
	case v.CanUint():
		v.SetUint(uint64(n))
	case v.Kind() == reflect.Bool:
		v.SetBool(n%2 == 1)
	case v.Kind() == reflect.String:
		v.SetString(fmt.Sprint("s", n))
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fillValue(v.Index(0), n)
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillValue(v.Elem(), n)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			fillValue(v.Field(i), n+i)
		}
	}
}

// everyKind encodes a filled record of each kind that layout knows. Each has the shape of a frame.
func everyKind[T any](frames map[string][]byte, prefix string, layout func(*T, *wire.Codec)) {
	for kind := range byte(100) {
		var record T
		_ = wire.Decode([]byte{kind, 0}, func(c *wire.Codec) { layout(&record, c) }) // only the kind matters
		if any(record) != nil {
			fill(record)
			frames[prefix+nameOf(record)] = wire.Encode(nil, func(c *wire.Codec) { layout(&record, c) })
		}
	}
}

// A frame may grow at its end. What a release sent must still begin it, and still be read.
func TestFramesKeepToTheBaseline(t *testing.T) {
	frames, messages := handCoded(), map[string]Message{}
	for _, m := range examples() {
		name := nameOf(m)
		for frames[name] != nil {
			name += "'"
		}
		frames[name], messages[name] = Append(nil, m), m
	}
	everyKind(frames, "op.", room.LayoutOp)
	everyKind(frames, "change.", room.LayoutChange)

	for _, line := range baseline.Read(t, "frames") {
		name, digits, _ := strings.Cut(line, " ")
		recorded, _ := hex.DecodeString(digits)
		old, _, _ := Cut(recorded)
		today, _, _ := Cut(frames[name])
		kept := today.Type == old.Type && strings.HasPrefix(string(today.Body), string(old.Body))
		if m := messages[name]; m != nil {
			got := blank(m)
			if err := old.Decode(got); err != nil {
				t.Errorf("a release's %s is refused: %v", name, err)
			}
			if welcome, ok := got.(*Welcome); ok { // the limits in it may be raised and added to
				kept = welcome.Pong == m.(*Welcome).Pong
			}
		}
		if kept {
			frames[name] = recorded
		}
	}
	var lines []string
	for name, frame := range frames {
		lines = append(lines, fmt.Sprintf("%s %x", name, frame))
	}
	baseline.Check(t, "frames", lines)

	for _, name := range declaredTypes(t) {
		if frames[name] == nil {
			t.Errorf("the frame type %s has no golden; add one to examples", name)
		}
	}
}

func declaredTypes(t *testing.T) (names []string) {
	files, _ := filepath.Glob("*.go")
	for _, file := range slices.DeleteFunc(files, func(f string) bool { return strings.HasSuffix(f, "_test.go") }) {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range regexp.MustCompile(`(?m)^(?:\t|const )Type([A-Z]\w*)\b`).FindAllSubmatch(source, -1) {
			names = append(names, string(found[1]))
		}
	}
	return names
}
