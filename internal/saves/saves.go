// Package saves keeps saved rooms in a store, in slots that belong to a player.
package saves

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/store"
)

const (
	// A record over this size has a copy of its label under a key of its own, so that a
	// listing need not read it. The copy goes before the record changes, and comes after.
	largeRecord = 32 << 10
	// attempts is how often a save tries while other rooms write the same slot.
	attempts = 8
)

// Slots are all the saves of a deployment. Their methods block.
type Slots struct {
	Store  store.Store
	Limits *limits.Set
	// Now is the wall clock.
	Now func() time.Time
}

// CheckSlot refuses what cannot name a slot.
func CheckSlot(l *limits.Set, slot string) *fault.Error {
	return name.Check(l, "slot's name", strings.TrimSpace(slot))
}

// keyOf hashes the name, which folding can make much longer.
func keyOf(app, owner, slot string) string {
	sum := sha256.Sum256([]byte(name.Fold(slot)))
	return store.Key(app, owner, string(sum[:16]))
}

func labelKey(key string) string { return key + "." + store.Key("label") }

// Save returns once file is on disk in the label's slot. It fills in When and Size. fence
// is called between reading the slot's revision and writing at it, and can refuse.
func (s Slots) Save(ctx context.Context, app, owner string, label Label, file []byte, fence func(context.Context) error) *fault.Error {
	label.Slot, label.When, label.Size = strings.TrimSpace(label.Slot), time.Duration(s.Now().UnixNano()), len(file)
	for range attempts {
		switch err := s.trySave(ctx, app, owner, &label, file, fence); {
		case err == nil:
			return nil
		case !errors.Is(err, store.ErrConflict):
			return store.Fault("save the room", err)
		}
	}
	return fault.New(fault.Conflict, "other rooms keep saving to slot %q; try again", label.Slot)
}

func (s Slots) trySave(ctx context.Context, app, owner string, label *Label, file []byte, fence func(context.Context) error) error {
	key := keyOf(app, owner, label.Slot)
	old, err := s.Store.Get(ctx, store.Saves, key)
	if errors.Is(err, store.ErrNotFound) {
		err = s.checkFree(ctx, app, owner)
	}
	if err == nil {
		err = fence(ctx)
	}
	if err != nil {
		return err
	}
	switch there, held, err := readRecord(old.Value); {
	case err != nil && err.Code == fault.WrongVersion: // it is not listed, so the player takes the slot for empty
		return err
	case room.NewerSave(held) != nil:
		return room.NewerSave(held)
	case err == nil && there.From.after(label.From):
		// A former host's save can be slower than its successor's, which shows all that it does.
		return nil
	}
	if len(old.Value) > largeRecord {
		if err := s.Store.Delete(ctx, store.Saves, labelKey(key), store.Any); err != nil {
			return err
		}
	}
	record := label.record(file)
	if _, err = s.Store.Put(ctx, store.Saves, key, record, old.Revision); err == nil && len(record) > largeRecord {
		_, _ = s.Store.Put(ctx, store.Saves, labelKey(key), label.record(nil), store.Any) // a listing can do without
	}
	return err
}

func (s Slots) checkFree(ctx context.Context, app, owner string) error {
	keys, err := s.labelKeys(ctx, app, owner)
	if len(keys) >= s.Limits[limits.PlayerSaves] {
		return s.Limits.Exceeded(limits.PlayerSaves, fault.LimitReached, "the room's creator has %d saves; delete one, or save over it", len(keys))
	}
	return err
}

// labelKeys has, for each of a player's slots, the key that gives its label most cheaply.
func (s Slots) labelKeys(ctx context.Context, app, owner string) ([]string, error) {
	all, err := s.Store.Keys(ctx, store.Saves, store.Key(app, owner))
	var keys []string
	for _, key := range all {
		if _, copied := slices.BinarySearch(all, labelKey(key)); copied {
			keys = append(keys, labelKey(key))
		} else if len(store.Parts(key)) == 3 {
			keys = append(keys, key)
		}
	}
	return keys, err
}

// List returns a player's slots that this server can read, the newest first.
func (s Slots) List(ctx context.Context, app, owner string) ([]Label, *fault.Error) {
	keys, err := s.labelKeys(ctx, app, owner)
	if err != nil {
		return nil, store.Fault("list the saves", err)
	}
	var labels []Label
	for _, key := range keys {
		entry, err := s.Store.Get(ctx, store.Saves, key)
		if parts := store.Parts(key); errors.Is(err, store.ErrNotFound) && len(parts) > 3 {
			entry, err = s.Store.Get(ctx, store.Saves, store.Key(parts[:3]...)) // it is being saved over
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) && !errors.Is(err, fault.WrongVersion) {
			return nil, store.Fault("list the saves", err)
		}
		if label, _, err := readRecord(entry.Value); err == nil {
			labels = append(labels, label)
		}
	}
	slices.SortFunc(labels, func(a, b Label) int { return cmp.Or(cmp.Compare(b.When, a.When), cmp.Compare(a.Slot, b.Slot)) })
	return labels, nil
}

// Load returns a slot's file, which must not be changed.
func (s Slots) Load(ctx context.Context, app, owner, slot string) ([]byte, *fault.Error) {
	entry, err := s.get(ctx, app, owner, slot)
	if err != nil {
		return nil, err
	}
	label, file, err := readRecord(entry.Value)
	if err == nil && (len(file) != label.Size || len(file) == 0) {
		return nil, errDamaged()
	}
	return file, err
}

// Delete empties a slot.
func (s Slots) Delete(ctx context.Context, app, owner, slot string) *fault.Error {
	entry, err := s.get(ctx, app, owner, slot)
	if err != nil {
		return err
	}
	for _, key := range [...]string{labelKey(entry.Key), entry.Key} {
		if err := s.Store.Delete(ctx, store.Saves, key, store.Any); err != nil {
			return store.Fault("delete the save", err)
		}
	}
	return nil
}

func (s Slots) get(ctx context.Context, app, owner, slot string) (store.Entry, *fault.Error) {
	if err := CheckSlot(s.Limits, slot); err != nil {
		return store.Entry{}, err
	}
	entry, err := s.Store.Get(ctx, store.Saves, keyOf(app, owner, slot))
	switch {
	case errors.Is(err, store.ErrNotFound):
		return entry, fault.New(fault.NotFound, "this player has no save in slot %q", slot)
	case err != nil:
		return entry, store.Fault("read the save", err)
	}
	return entry, nil
}
