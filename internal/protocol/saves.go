package protocol

import (
	"time"

	"github.com/tandem/tandem/internal/wire"
)

// The requests about saves.
const (
	TypeSave = FirstSaveRequest + iota
	TypeExport
	TypeListSaves
	TypeReadSave
	TypeDeleteSave
)

// Save asks to save the room to a slot of its creator's.
type Save struct {
	ID   RequestID
	Term uint64
	Slot string
}

// Type implements Message.
func (*Save) Type() Type { return TypeSave }

func (m *Save) layout(c *wire.Codec) {
	wire.Uint(c, &m.ID)
	wire.Uint(c, &m.Term)
	c.Text(&m.Slot)
}

// Export asks for the room as a SaveFile.
type Export struct {
	ID   RequestID
	Term uint64
}

// Type implements Message.
func (*Export) Type() Type { return TypeExport }

func (m *Export) layout(c *wire.Codec) {
	wire.Uint(c, &m.ID)
	wire.Uint(c, &m.Term)
}

// ListSaves asks for the sender's SaveList.
type ListSaves struct{ ID RequestID }

// Type implements Message.
func (*ListSaves) Type() Type { return TypeListSaves }

func (m *ListSaves) layout(c *wire.Codec) { wire.Uint(c, &m.ID) }

// ReadSave asks for a slot of the sender's as a SaveFile.
type ReadSave struct {
	ID   RequestID
	Slot string
}

// Type implements Message.
func (*ReadSave) Type() Type { return TypeReadSave }

func (m *ReadSave) layout(c *wire.Codec) {
	wire.Uint(c, &m.ID)
	c.Text(&m.Slot)
}

// DeleteSave empties a slot of the sender's.
type DeleteSave ReadSave

// Type implements Message.
func (*DeleteSave) Type() Type { return TypeDeleteSave }

func (m *DeleteSave) layout(c *wire.Codec) { (*ReadSave)(m).layout(c) }

// A SaveFile is what a Join takes as Saved.
type SaveFile struct{ Bytes []byte }

func (f *SaveFile) layout(c *wire.Codec) { c.Bytes(&f.Bytes) }

// A SaveList is a player's slots, the newest first.
type SaveList struct{ Saves []SaveInfo }

// A SaveInfo describes one slot.
type SaveInfo struct {
	Slot string
	// When counts from the Unix epoch.
	When time.Duration
	// Version is the game's, and Size the file's.
	Version string
	Size    int
}

func (l *SaveList) layout(c *wire.Codec) {
	wire.List(c, &l.Saves, anyCount, func(info *SaveInfo, c *wire.Codec) {
		c.Group(func(c *wire.Codec) {
			c.Text(&info.Slot)
			c.Time(&info.When)
			c.Text(&info.Version)
			wire.Uint(c, &info.Size)
		})
	})
}
