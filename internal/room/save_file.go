package room

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/wire"
)

// A save is:
//
//	magic     "TNDMSAVE"
//	version   1 byte, 1
//	length    4 bytes, of the body
//	body      as saveFile.layout gives it
//	checksum  4 bytes, the CRC-32 of all before it
//
// docs/saves.md has the body. Saves outlive the protocol, so no layout here is shared with it.
const (
	saveMagic    = "TNDMSAVE"
	saveVersion  = 1
	saveHeader   = len(saveMagic) + 1 + 4
	saveChecksum = 4

	longestAccount = 1280
)

// LongestSave bounds the save of any room that is within the limits.
func LongestSave(l *limits.Set) int {
	const framing, utf8Bytes = 256, 4
	streams := l[limits.RoomObjects] * l[limits.StreamBytes]
	players := l[limits.AbsentPlayers] * (longestAccount + utf8Bytes*l[limits.NameLength] + framing)
	return l[limits.RoomBytes] + streams + players + l[limits.HandOverBytes] + longestAccount + framing
}

type saveFile struct {
	at            time.Duration
	round, lastID uint64
	creator       string
	fields        []Field
	players       []absentee
	objects       []savedObject
	claims        []Claimed
	placed        []savedPlacement
	handOver      []byte

	// entriesLeft keeps a file of tiny entries from taking more memory than a room may.
	entriesLeft int
}

type savedObject struct {
	id ObjectID
	Blueprint
	creators bool
}

type savedPlacement struct {
	key string
	Placement
}

func (f *saveFile) encode(sizeHint int) []byte {
	b := append(make([]byte, 0, sizeHint), saveMagic...)
	b = wire.Encode(append(b, saveVersion, 0, 0, 0, 0), f.layout)
	binary.LittleEndian.PutUint32(b[saveHeader-4:], uint32(len(b)-saveHeader))
	return binary.LittleEndian.AppendUint32(b, crc32.ChecksumIEEE(b))
}

// NewerSave is nil unless file is a later release's save.
func NewerSave(file []byte) *fault.Error {
	if rest, isSave := bytes.CutPrefix(file, []byte(saveMagic)); isSave {
		return fault.NewerFormat("the save", rest, saveVersion)
	}
	return nil
}

func decodeSave(l *limits.Set, b []byte) (*saveFile, *fault.Error) {
	switch {
	case !bytes.HasPrefix([]byte(saveMagic), b[:min(len(b), len(saveMagic))]):
		return nil, fault.New(fault.BadRequest, "the file is not a Tandem save")
	case NewerSave(b) != nil:
		return nil, NewerSave(b)
	case len(b) < saveHeader:
		return nil, fault.New(fault.BadRequest, "the save is truncated: it has only %d bytes", len(b))
	}
	end := len(b) - saveChecksum
	switch whole := int64(binary.LittleEndian.Uint32(b[saveHeader-4:])) + int64(saveHeader+saveChecksum); {
	case int64(len(b)) < whole:
		return nil, fault.New(fault.BadRequest, "the save is truncated: it has %d of its %d bytes", len(b), whole)
	case int64(len(b)) > whole || crc32.ChecksumIEEE(b[:end]) != binary.LittleEndian.Uint32(b[end:]):
		return nil, errDamaged("its checksum does not match")
	}
	f := &saveFile{entriesLeft: l[limits.RoomBytes]/entryOverhead + l[limits.AbsentPlayers]}
	switch err := wire.Decode(b[saveHeader:end], f.layout); {
	case f.entriesLeft < 0:
		return nil, l.Exceeded(limits.RoomBytes, fault.LimitReached, "the save has more entries than a room can hold")
	case err != nil || b[len(saveMagic)] != saveVersion:
		return nil, errDamaged("its content is malformed")
	}
	return f, nil
}

func errDamaged(format string, args ...any) *fault.Error {
	return fault.New(fault.BadRequest, "the save is damaged: "+format, args...)
}

// layoutEntries codes a list of groups.
func layoutEntries[T any](f *saveFile, c *wire.Codec, list *[]T, layout func(*T)) {
	wire.List(c, list, anyCount, func(entry *T, c *wire.Codec) {
		f.entriesLeft--
		c.Require(f.entriesLeft >= 0)
		c.Group(func(*wire.Codec) { layout(entry) })
	})
}

func (f *saveFile) layout(c *wire.Codec) {
	c.Time(&f.at)
	wire.Uint(c, &f.round)
	wire.Uint(c, &f.lastID)
	c.Text(&f.creator)
	f.layoutFields(c, &f.fields)
	layoutEntries(f, c, &f.players, func(p *absentee) {
		c.Text(&p.account)
		c.Text(&p.name)
		wire.Uint(c, &p.seat)
		wire.List(c, &p.ids, mostFormerIDs, func(id *PlayerID, c *wire.Codec) { wire.Uint(c, id) })
		f.layoutFields(c, &p.fields)
	})
	layoutEntries(f, c, &f.objects, func(o *savedObject) {
		wire.Uint(c, &o.id)
		c.Flags(&o.Keep, &o.Locked, &o.PerRound, &o.creators)
		c.Text(&o.Kind)
		c.Text(&o.Key)
		c.Text(&o.Zone)
		c.Bytes(&o.Stream.Value)
		c.Time(&o.Stream.Written)
		f.layoutFields(c, &o.Fields)
	})
	layoutEntries(f, c, &f.claims, func(k *Claimed) {
		c.Text(&k.Key)
		c.Flags(&k.PerRound)
		wire.Uint(c, &k.Player)
	})
	layoutEntries(f, c, &f.placed, func(p *savedPlacement) {
		c.Text(&p.key)
		c.Flags(&p.PerRound)
		wire.Uint(c, &p.Object)
	})
	c.Bytes(&f.handOver)
}

func (f *saveFile) layoutFields(c *wire.Codec, fields *[]Field) {
	layoutEntries(f, c, fields, func(field *Field) {
		c.Text(&field.Key)
		if c.Flags(&field.PerRound, &field.Listed, &field.Counter, &field.Shared); field.Counter {
			c.Int(&field.Min)
			c.Int(&field.Max)
		}
		c.Bytes(&field.Value)
	})
}
