package room

import (
	"cmp"
	"time"
	"unicode/utf8"
	"unique"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/name"
)

// A save's counters leave the room that is made from it half of their range.
const (
	highestSavedID    = 1 << 52
	highestSavedRound = 1 << 30
	latestSavedTime   = 50 * 365 * 24 * time.Hour
)

// Load is New for a room that starts from a save, if there is one. It gives room time too,
// which carries on from the save's. The fields are defaults, which the save overrides.
func Load(l *limits.Set, settings Settings, fields []Field, saved []byte) (*State, time.Duration, *fault.Error) {
	s, err := New(l, settings, fields)
	if err != nil || len(saved) == 0 {
		return s, 0, err
	}
	f, err := decodeSave(l, saved)
	if err != nil {
		return nil, 0, err
	}
	s.Round, s.LastID, s.Bequest.State, s.lasting = f.round, f.lastID, f.handOver, true
	d := loader{s, l, f, map[uint64]bool{}}
	steps := [...]func() *fault.Error{d.checkCounts, d.loadFields, d.loadPlayers, d.loadObjects, d.loadPlacements, d.loadClaims, d.checkSize}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, 0, err
		}
	}
	return s, f.at, nil
}

// A loader fills a new room from a file that anybody may have written, so it holds it to
// all that ops are held to.
type loader struct {
	*State
	limits *limits.Set
	file   *saveFile
	// used is the ids of the players and objects so far.
	used map[uint64]bool
}

func (d loader) checkCounts() *fault.Error {
	switch f, l := d.file, d.limits; {
	case f.at < 0 || f.at > latestSavedTime || f.round < 1 || f.round > highestSavedRound || f.lastID > highestSavedID:
		return errDamaged("its time (%v), round (%d) or last id (%d) is out of range", f.at, f.round, f.lastID)
	case len(f.objects) > l[limits.RoomObjects]:
		return l.Exceeded(limits.RoomObjects, fault.LimitReached, "the save has %d objects", len(f.objects))
	case len(f.claims) > l[limits.RoomClaims]:
		return l.Exceeded(limits.RoomClaims, fault.LimitReached, "the save has %d claims", len(f.claims))
	case len(f.players) > l[limits.AbsentPlayers]:
		return l.Exceeded(limits.AbsentPlayers, fault.LimitReached, "the save has %d players", len(f.players))
	}
	return CheckHandOver(d.limits, uint64(len(d.file.handOver)))
}

func (d loader) checkSize() *fault.Error {
	if size := d.size + d.absent.bytes; size > d.limits[limits.RoomBytes] {
		return d.limits.Exceeded(limits.RoomBytes, fault.LimitReached, "the saved room has %d bytes", size)
	}
	return d.checkListing(d.limits)
}

// inSave says where a thing that was refused came from.
func inSave(err *fault.Error) *fault.Error {
	if err != nil {
		err.Detail = "in the save, " + err.Detail
	}
	return err
}

func (d loader) issued(id uint64) bool { return id >= 1 && id <= d.file.lastID }

func (d loader) use(id uint64) *fault.Error {
	if !d.issued(id) || d.used[id] {
		return errDamaged("id %d was never issued, or is used twice", id)
	}
	d.used[id] = true
	return nil
}

func (d loader) loadFields() *fault.Error {
	if err := checkFields(d.limits, d.file.fields); err != nil {
		return inSave(err)
	}
	for _, field := range d.file.fields {
		putEntry(d.State, &d.Props, field.Key, field.Property)
		d.relist(field.Key)
	}
	return nil
}

func (d loader) loadPlayers() *fault.Error {
	known := map[identity]bool{}
	for _, p := range d.file.players {
		if err := cmp.Or(name.CheckOptional(d.limits, "player's name", p.name), checkFields(d.limits, p.fields)); err != nil {
			return inSave(err)
		}
		if p.account == "" || len(p.account) > longestAccount || !utf8.ValidString(p.account) || p.seat >= limits.PeerPlayers.Most() || len(p.ids) == 0 || known[p.identity] {
			return errDamaged("player %q has a bad account, seat or id, or is there twice", p.name)
		}
		for _, id := range p.ids {
			if err := d.use(uint64(id)); err != nil {
				return err
			}
		}
		known[p.identity], p.round = true, d.Round
		d.absent.add(&p)
	}
	return nil
}

func (d loader) loadObjects() *fault.Error {
	var last ObjectID
	for _, o := range d.file.objects {
		if err := cmp.Or(inSave((&Spawn{Blueprint: o.Blueprint}).Check(d.limits)), d.use(uint64(o.id))); err != nil {
			return err
		}
		if o.id < last || o.creators && !o.Keep {
			return errDamaged("object %d is out of order, or is not one that is saved", o.id)
		}
		last = o.id
		object := &Object{ID: o.id, Owner: HostRole, Generation: 1, Traits: o.Traits}
		object.Kind = unique.Make(o.Kind).Value()
		object.Stream = Sample{Value: o.Stream.Value, Written: min(max(o.Stream.Written, 0), d.file.at)}
		for _, field := range o.Fields {
			object.Props.put(field.Key, field.Property)
		}
		if o.creators {
			d.keepsakes, object.Locked = append(d.keepsakes, keepsake{o.id, o.Locked, d.file.creator}), false
		}
		enrol(d.State, &d.Objects, o.id, object)
	}
	return nil
}

func (d loader) loadPlacements() *fault.Error {
	for _, p := range d.file.placed {
		if err := name.Check(d.limits, "key", p.key); err != nil {
			return inSave(err)
		}
		if object := d.Objects.Get(p.Object); !d.issued(uint64(p.Object)) || object != nil && object.Key != p.key {
			return errDamaged("key %q places the wrong object", p.key)
		}
		putEntry(d.State, &d.Placed, p.key, p.Placement)
	}
	for object := range d.Objects.All() {
		if placement, _ := d.Placed.Get(object.Key); object.Key != "" && placement != (Placement{object.ID, object.PerRound}) {
			return errDamaged("object %d is not placed by its key %q", object.ID, object.Key)
		}
	}
	return nil
}

func (d loader) loadClaims() *fault.Error {
	for _, k := range d.file.claims {
		if err := name.Check(d.limits, "key", k.Key); err != nil {
			return inSave(err)
		}
		if _, twice := d.Claims.Get(k.Key); twice || !d.issued(uint64(k.Player)) || d.Objects.Get(ObjectID(k.Player)) != nil {
			return errDamaged("%q is claimed twice, or by no player", k.Key)
		}
		putEntry(d.State, &d.Claims, k.Key, k.Claim)
	}
	return nil
}
