package recording

import (
	"bytes"
	"errors"
	"hash/crc32"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// recordWithHistory also returns the room's state after each tick.
func recordWithHistory(t *testing.T, players int, length time.Duration) ([]byte, map[time.Duration]string) {
	history := map[time.Duration]string{}
	return record(t, players, func(m *match) {
		for history[0] = encoded(m.state); m.now < length; history[m.now] = encoded(m.state) {
			m.play(tick)
		}
	}), history
}

func keyframes(f *File) (count int) {
	for _, p := range f.blocks {
		if p.kind == kindKeyframe {
			count++
		}
	}
	return count
}

func TestSeekingAndPlayingBothGiveTheStateThatTheRoomHad(t *testing.T) {
	file, history := recordWithHistory(t, 8, 2*time.Minute)
	f := mustOpen(t, file)
	if f.Cut != nil || f.End != 2*time.Minute || f.App != "race" || keyframes(f) < 3 {
		t.Fatalf("the file of %q ends at %v with %v, and has %d keyframes", f.App, f.End, f.Cut, keyframes(f))
	}
	first, cursor, err := f.First()
	stage := &bareStage{state: first}
	for at := time.Duration(0); at <= f.End; at += tick {
		for more := err == nil; more; {
			more, err = cursor.Step(at, stage)
		}
		if err != nil || encoded(stage.state) != history[at] || stage.state != first {
			t.Fatalf("playing to %v gives another state, or %v", at, err)
		}
	}
	for _, p := range f.blocks {
		for _, at := range []time.Duration{max(p.first-tick, 0), p.first} {
			if stateAt(t, f, at) != history[at] {
				t.Fatalf("seeking to %v gives another state", at)
			}
		}
	}
}

func TestASecondSnapshotReplacesTheState(t *testing.T) {
	var before, after string
	f := mustOpen(t, record(t, 2, func(m *match) {
		m.play(time.Second)
		before, m.state.Round, m.now = encoded(m.state), 9, m.now+tick
		m.observer.Snapshot(m.now, m.state)
		after = encoded(m.state)
	}))
	state, cursor, _ := f.Seek(time.Second)
	if encoded(state) != before {
		t.Error("the state before the snapshot differs")
	}
	stage := &bareStage{state: state}
	if _, err := cursor.Step(f.End, stage); err != nil || encoded(stage.state) != after {
		t.Errorf("the state after the snapshot differs, or %v", err)
	}
}

func TestAFileCutAtAnyBytePlaysUpToTheCut(t *testing.T) {
	file, history := recordWithHistory(t, 1, 5*time.Second)
	second := mustOpen(t, file).blocks[1].offset - headerSize
	var reached time.Duration
	for size := 1; size < len(file); size++ {
		f, err := open(file[:size])
		if int64(size) < second {
			if !errors.Is(err, ErrCut) {
				t.Fatalf("%d bytes give %v", size, err)
			}
			continue
		}
		if err != nil || !errors.Is(f.Cut, ErrCut) || f.End < reached || f.End > reached+blockAge+tick {
			t.Fatalf("%d bytes give %+v and %v", size, f, err)
		}
		// A block may end between two entries of one moment.
		if reached = f.End; reached > 0 && stateAt(t, f, reached-tick) != history[reached-tick] {
			t.Fatalf("%d bytes give another state", size)
		}
	}
	if f := mustOpen(t, append(file[:second:second], make([]byte, 4096)...)); !errors.Is(f.Cut, ErrCut) || reached != 5*time.Second {
		t.Errorf("zeros at the end give %v, and the longest cut reached %v", f.Cut, reached)
	}
}

func TestAnyChangedByteIsNoticed(t *testing.T) {
	file := record(t, 1, func(m *match) { m.play(3 * time.Second) })
	for i := range file {
		want := ErrDamaged
		if i < len(magic) {
			want = ErrNotRecording
		} else if i == len(magic) {
			want = ErrTooNew
		}
		file[i] ^= 0x10
		f, err := open(file)
		if file[i] ^= 0x10; err == nil {
			err = f.Cut
		}
		if !errors.Is(err, want) {
			t.Fatalf("a change at byte %d gives %v", i, err)
		}
	}
	if _, err := open(nil); !errors.Is(err, ErrNotRecording) {
		t.Errorf("an empty file gives %v", err)
	}
}

func TestKeyframesOfABigRoomAreASmallShareOfItsFile(t *testing.T) {
	const stateBytes = 1 << 20
	f := mustOpen(t, record(t, 8, func(m *match) {
		for i := range 16 {
			m.set(strconv.Itoa(i), m.noise(stateBytes/16))
		}
		m.play(6 * time.Minute)
	}))
	if keyframes(f) > 2 {
		t.Errorf("there are %d keyframes", keyframes(f))
	}
}

func TestARoomThatCompressesVeryWellStillPlays(t *testing.T) {
	var last string
	f := mustOpen(t, record(t, 1, func(m *match) {
		m.set("map", make([]byte, 1<<20))
		last = encoded(m.state)
	}))
	if stateAt(t, f, f.End) != last {
		t.Error("the state differs")
	}
}

// fileOf has right sums around any entries.
func fileOf(entries []byte) []byte {
	state := new(room.State)
	state.SendRate = 20
	file := appendBlock(append([]byte(magic), version), block{kind: kindSnapshot, body: protocol.Append([]byte{0}, &protocol.Reset{State: state})})
	return appendBlock(file, block{kindEntries, 0, time.Hour, entries})
}

func TestClaimedSizesTakeNoMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("-short is how the race detector is run, and it empties pools at random")
	}
	padded := fileOf(make([]byte, 16<<20))
	last := mustOpen(t, padded).blocks[1]
	start := last.offset - headerSize
	rewritten := func(length, present int) []byte {
		file, h := slices.Clone(padded[:int(last.offset)+present]), last.header
		h.length, h.sum = uint32(length), crc32.Checksum(file[last.offset:], castagnoli)
		h.put(file[start:])
		return file
	}
	unpadded := len(bytes.TrimRight(padded[last.offset:], "\x00"))
	long, bomb := rewritten(1<<30, 100), rewritten(unpadded, unpadded)

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	cut := mustOpen(t, long).Cut
	_, _, err := mustOpen(t, bomb).Seek(time.Hour)
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; !errors.Is(cut, ErrCut) || !errors.Is(err, ErrDamaged) || taken > 8<<20 {
		t.Errorf("they gave %v and %v, and took %d bytes", cut, err, taken)
	}
}

func TestBlocksAndEntriesOfALaterVersionAreSkipped(t *testing.T) {
	file := appendBlock(fileOf([]byte{5, 200, 2, 1, 2}), block{kind: 99, body: []byte("later")})
	file = appendBlock(file, block{kindEntries, time.Hour, time.Hour,
		protocol.Append([]byte{0}, &protocol.Commit{Changes: []room.Change{&room.RoundStarted{Round: 7}}})})
	if state, _, err := mustOpen(t, file).Seek(time.Hour); err != nil || state.Round != 7 {
		t.Errorf("the room is %+v, with %v", state, err)
	}
}

func TestFileNamesAreHarmless(t *testing.T) {
	for name, want := range map[string]string{
		"Dog Park":               "1-race-dog_park.tandem",
		`../..\etc/passwd:con. `: "1-race-etc_passwd_con.tandem",
		"犬":                      "1-race.tandem",
		strings.Repeat("a", 300): "1-race-" + strings.Repeat("a", 32) + ".tandem",
	} {
		if got := FileName("1", "race", name); got != want {
			t.Errorf("%q gives %q", name, got)
		}
	}
}

func FuzzReader(f *testing.F) {
	file := record(f, 2, func(m *match) { m.play(time.Second) })
	entries, _ := new(inflater).inflate(bytes.NewReader(file), mustOpen(f, file).blocks[1])
	f.Add(file)
	f.Add(entries)
	f.Fuzz(func(t *testing.T, input []byte) {
		// Few changed files pass the sums, so the input is tried as entries too.
		for _, file := range [][]byte{input, fileOf(input)} {
			opened, err := open(file)
			if err == nil {
				_, _, err = opened.Seek(opened.End)
			}
			if err != nil && !slices.ContainsFunc([]error{ErrNotRecording, ErrTooNew, ErrCut, ErrDamaged}, func(known error) bool { return errors.Is(err, known) }) {
				t.Fatalf("the error %v is of no known kind", err)
			}
		}
	})
}
