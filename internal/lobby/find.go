package lobby

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/netip"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
)

// A Seeker is a session as the lobby knows it.
type Seeker struct {
	App App
	// Origin is its address, by limits.Origin.
	Origin netip.Addr
	// Tried is the nodes that had no room for its quick join. With Stays it takes none on another.
	Tried []Tried
	Stays bool

	guesses limits.Bucket
}

// Tried is a node, and the serial of the newest room that it knew.
type Tried struct {
	Node   NodeID
	Newest uint64
}

func (s *Seeker) passesOver(e *Entry) bool {
	return s.Stays || slices.ContainsFunc(s.Tried, func(t Tried) bool { return t.Node == e.node && e.serial <= t.Newest })
}

// CheckJoin refuses a request that is wrong whatever rooms there are.
func CheckJoin(l *limits.Set, join *protocol.Join) *fault.Error {
	// First, since folding a long name is slow.
	if err := name.CheckOptional(l, "room's name", strings.TrimSpace(join.Room)); err != nil {
		return err
	}
	switch blank := name.Fold(join.Room) == ""; {
	case join.Mode > protocol.QuickJoin:
		return fault.New(fault.BadRequest, "this server does not know join mode %d", join.Mode)
	case blank && (join.Mode == protocol.JoinExisting || join.Mode == protocol.JoinOrCreate):
		return fault.New(fault.BadRequest, "the room's name is empty")
	case join.Mode == protocol.QuickJoin && (!blank || join.Password != ""):
		return fault.New(fault.BadRequest, "a quick join takes no room name and no password")
	case len(join.Players) > l[limits.PeerPlayers]:
		return l.Exceeded(limits.PeerPlayers, fault.LimitReached, "the peer has %d players", len(join.Players))
	}
	for _, player := range join.Players {
		if err := name.CheckOptional(l, "player's name", player); err != nil {
			return err
		}
	}
	if err := room.CheckPassword(l, join.Password); err != nil {
		return err
	}
	return CheckFilter(l, join.Filter)
}

// A search is a Join with the slow parts done, outside the lock.
type search struct {
	*protocol.Join
	spelling, folded string
	filter           Filter
}

func newSearch(join *protocol.Join) search {
	s := search{Join: join, folded: name.Fold(join.Room), filter: newFilter(join.Filter)}
	if s.folded != "" {
		s.spelling = strings.TrimSpace(join.Room)
	}
	return s
}

// Find returns the room that a checked join should try and its loop, or nil and no error
// if the seeker should create one. A room that is Elsewhere has not been checked against the join.
func (d *Directory) Find(now time.Duration, s *Seeker, join *protocol.Join) (entry *Entry, loop int, err *fault.Error) {
	search := newSearch(join)
	d.mu.Lock()
	defer d.mu.Unlock()
	if entry, err = d.find(now, s, search); entry != nil {
		loop = entry.loop
	}
	return entry, loop, err
}

func (d *Directory) find(now time.Duration, s *Seeker, search search) (*Entry, *fault.Error) {
	if search.Mode == protocol.QuickJoin {
		return d.fullestOpen(s, search), nil
	}
	entry := d.names[roomName{s.App.ID, search.folded}]
	isCode, locked := name.IsCode(search.folded), entry != nil && entry.listing.HasPassword
	// Past the limit a right guess must fail too, or guessing would still work.
	if isCode || locked {
		if err := d.guesses.allow(d.limits, now, s); err != nil {
			return nil, err
		}
	}
	switch {
	case entry == nil && search.Mode != protocol.JoinExisting:
		return nil, nil
	case entry == nil:
		d.missed(now, s, search)
		return nil, fault.New(fault.RoomNotFound, "there is no room %q in app %q", search.spelling, s.App.ID)
	case entry.loop == Elsewhere:
	case entry.app != s.App:
		return nil, fault.New(fault.WrongVersion, "room %q runs version %q of the game, and this is version %q",
			entry.listing.Name, entry.app.Version, s.App.Version)
	case search.Mode == protocol.Create:
		return nil, fault.New(fault.RoomExists, "there is a room %q already", entry.listing.Name)
	case locked && search.Password == "":
		return nil, fault.New(fault.WrongPassword, "room %q needs a password", entry.listing.Name)
	case locked && !entry.opensWith(search.Password):
		d.guesses.count(d.limits, now, s)
		return nil, fault.New(fault.WrongPassword, "that is not the password of room %q", entry.listing.Name)
	}
	return entry, nil
}

// Abandon is for a seeker that Find told to create a room, and that cannot.
func (d *Directory) Abandon(now time.Duration, s *Seeker, join *protocol.Join) {
	search := newSearch(join)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.missed(now, s, search)
}

// missed counts a wrong guess if the seeker has learned that no room has a code.
func (d *Directory) missed(now time.Duration, s *Seeker, search search) {
	if name.IsCode(search.folded) {
		d.guesses.count(d.limits, now, s)
	}
}

// fullestOpen fills rooms one at a time, so that matches start sooner.
func (d *Directory) fullestOpen(s *Seeker, search search) *Entry {
	shelf := d.shelves[s.App]
	if shelf == nil {
		return nil
	}
	var best *Entry
	for _, entry := range shelf.entries {
		l := entry.listing
		if entry.hidden || entry.dormant || l.HasPassword || !l.seats(len(search.Players)) || best != nil && l.Players <= best.listing.Players {
			continue
		}
		if len(search.Players) == 0 && entry.spectators >= d.limits[limits.RoomSpectators] {
			continue
		}
		if (entry.loop != Elsewhere || !s.passesOver(entry)) && search.filter.matches(l) {
			best = entry
		}
	}
	return best
}

// A Password is the hash of one.
type Password [sha256.Size]byte

// HashPassword allows for keyboards that differ in how they compose an accent.
func HashPassword(password string) Password {
	return sha256.Sum256([]byte(norm.NFC.String(password)))
}

func (e *Entry) opensWith(password string) bool {
	hash := HashPassword(password)
	return subtle.ConstantTimeCompare(hash[:], e.password[:]) == 1
}
