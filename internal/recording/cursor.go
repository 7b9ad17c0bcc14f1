package recording

import (
	"sort"
	"time"

	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
)

// A Stage is where a recording's entries are played.
type Stage interface {
	// Reset gets to keep the state.
	Reset(at time.Duration, state *room.State)
	// Commit reports false if the changes do not fit the state. A change of a later
	// version is nil.
	Commit(at time.Duration, changes []room.Change) bool
	// Stream must copy the value's bytes.
	Stream(at time.Duration, value *protocol.StreamValue)
	Cast(at time.Duration, message *room.Sent)
}

// A Cursor is a position between two entries of a File.
type Cursor struct {
	file     *File
	inflater inflater
	// block is the one that rest is from.
	block int
	rest  []byte
	at    time.Duration
	// redundant is set before a keyframe that the entries so far have led to.
	redundant bool
	value     protocol.StreamValue
}

// First returns the state that the recording starts with, and the cursor after it.
func (f *File) First() (*room.State, *Cursor, error) { return f.fromKeyframe(0) }

// Seek returns the state after all entries up to a room time, and the cursor there.
func (f *File) Seek(at time.Duration) (*room.State, *Cursor, error) {
	start := max(sort.Search(len(f.blocks), func(i int) bool { return f.blocks[i].first > at })-1, 0)
	for f.blocks[start].kind == kindEntries {
		start--
	}
	state, c, err := f.fromKeyframe(start)
	stage := &bareStage{state: state}
	for more := err == nil; more; {
		more, err = c.Step(at, stage)
	}
	return stage.state, c, err
}

// Payloads calls take with each of the netcode's payloads after one room time and up to another,
// and the state at the time.
func (f *File) Payloads(after, upTo time.Duration, take func(at time.Duration, state *room.State, payload *room.Sent)) error {
	state, c, err := f.Seek(after)
	stage := &bareStage{state, take}
	for more := err == nil; more; {
		more, err = c.Step(upTo, stage)
	}
	return err
}

func (f *File) fromKeyframe(block int) (*room.State, *Cursor, error) {
	c := &Cursor{file: f}
	if err := c.enter(block); err != nil {
		return nil, nil, err
	}
	var reset protocol.Reset
	if frame, _, ok := c.take(latest); !ok || frame.Type != protocol.TypeReset || frame.Decode(&reset) != nil {
		return nil, nil, f.blocks[block].damaged()
	}
	return reset.State, c, nil
}

func (c *Cursor) enter(block int) (err error) {
	p := c.file.blocks[block]
	c.block, c.at = block, p.first
	c.rest, err = c.inflater.inflate(c.file.source, p)
	return err
}

// AtEnd reports whether every entry has been played.
func (c *Cursor) AtEnd() bool { return len(c.rest) == 0 && c.block+1 == len(c.file.blocks) }

// Step plays the next entry if it is due by until, and reports whether it was.
// After an error the cursor is of no more use.
func (c *Cursor) Step(until time.Duration, stage Stage) (played bool, err error) {
	blocks := c.file.blocks
	for len(c.rest) == 0 {
		if c.block+1 == len(blocks) || blocks[c.block+1].first > until {
			return false, nil
		}
		if err := c.enter(c.block + 1); err != nil {
			return false, err
		}
		c.redundant = blocks[c.block].kind == kindKeyframe
	}
	frame, due, ok := c.take(until)
	if ok && due && !c.redundant {
		ok = c.play(frame, stage)
	}
	if c.redundant = c.redundant && !due; !ok {
		return false, blocks[c.block].damaged()
	}
	return due, nil
}

// take moves past the next entry if it is due by until.
func (c *Cursor) take(until time.Duration) (frame protocol.Frame, due, wellFormed bool) {
	r := wire.NewReader(c.rest)
	left := c.file.blocks[c.block].last - c.at
	at := c.at + time.Duration(r.UintUpTo(uint64(left.Microseconds())))*time.Microsecond
	frame, rest, wellFormed := protocol.Cut(r.Rest())
	if due = at <= until; due {
		c.at, c.rest = at, rest
	}
	return frame, due, wellFormed
}

func (c *Cursor) play(frame protocol.Frame, stage Stage) (wellFormed bool) {
	switch frame.Type {
	case protocol.TypeReset:
		var m protocol.Reset
		if frame.Decode(&m) != nil {
			return false
		}
		stage.Reset(c.at, m.State)
	case protocol.TypeCommit:
		var m protocol.Commit
		return frame.Decode(&m) == nil && stage.Commit(c.at, m.Changes)
	case protocol.TypeStreams:
		for values := protocol.NewStreamsReader(frame.Body); values.Next(&c.value); {
			c.value.Arrived = c.at
			stage.Stream(c.at, &c.value)
		}
	case protocol.TypeDelivered:
		var m protocol.Delivered
		if frame.Decode(&m) != nil {
			return false
		}
		stage.Cast(c.at, &m.Sent)
	}
	return true
}

// A bareStage keeps the state, and tells of nothing but payloads.
type bareStage struct {
	state *room.State
	// payload may be nil.
	payload func(at time.Duration, state *room.State, payload *room.Sent)
}

func (s *bareStage) Reset(_ time.Duration, state *room.State) { s.state = state }

func (s *bareStage) Commit(at time.Duration, changes []room.Change) bool {
	for _, change := range changes {
		if change != nil && s.state.Apply(change) != nil {
			return false
		}
		if sent, is := change.(*room.Sent); is {
			s.Cast(at, sent)
		}
	}
	return true
}

func (s *bareStage) Stream(_ time.Duration, value *protocol.StreamValue) {
	if object := s.state.Objects.Get(value.Object); object != nil {
		object.SetStream(&value.Sample)
	}
}

func (s *bareStage) Cast(at time.Duration, message *room.Sent) {
	if message.Payload && s.payload != nil {
		s.payload(at, s.state, message)
	}
}
