package room

import "slices"

// This file takes a player's progress into the table of absentees, and gives it back.

func (s *State) identityOf(p *Player) identity {
	return identity{s.Peers.Get(p.Peer).Account, p.Name, p.seat}
}

// freeSeat is the lowest position that none of the peer's players has.
func (s *State) freeSeat(peer *Peer) (seat int) {
	for slices.ContainsFunc(peer.Players, func(id PlayerID) bool { return s.Players.Get(id).seat == seat }) {
		seat++
	}
	return seat
}

// withProgress is the present players who have a property, or a claim that outlasts them.
func (s *State) withProgress() map[PlayerID]bool {
	s.Work += s.Claims.Len() + s.Players.Len()
	have := map[PlayerID]bool{}
	for _, claim := range s.Claims.All() {
		if !claim.Held && s.Players.Get(claim.Player) != nil {
			have[claim.Player] = true
		}
	}
	for player := range s.Players.All() {
		if player.Props.Len() > 0 {
			have[player.ID] = true
		}
	}
	return have
}

// note puts a player into a table, and returns the entry if it made one. Visitors with
// nothing are left out, so that they push nobody out. On a couch where others have something
// they are not, or they would come back into another's seat.
func (s *State) note(table *absentees, player *Player, progress map[PlayerID]bool) *absentee {
	who := s.identityOf(player)
	s.Work += len(table.list) + player.Props.Len()
	earlier := table.find(func(other identity) bool { return other == who })
	couch := slices.ContainsFunc(s.Peers.Get(player.Peer).Players, func(id PlayerID) bool { return progress[id] }) ||
		table.find(func(other identity) bool { return other.account == who.account }) != nil
	if who.account == "" || !progress[player.ID] && (earlier != nil || !couch) {
		return nil
	}
	entry := &absentee{who, []PlayerID{player.ID}, fieldsOf(&player.Props), s.Round, s.LastID}
	if earlier != nil {
		table.remove(earlier)
		entry = merged(earlier, entry)
	}
	table.add(entry)
	return entry
}

// seeOff notes players who are about to leave. One who has come in again meanwhile, as
// after a crash of the game, gets their progress now.
func (d *decision) seeOff(players ...PlayerID) {
	if len(players) == 0 {
		return
	}
	progress := d.withProgress()
	for _, id := range players {
		entry := d.note(&d.absent, d.Players.Get(id), progress)
		if entry == nil || !d.lasting {
			continue
		}
		for twin := range d.Players.All() {
			if twin.ID > id && d.identityOf(twin) == entry.identity {
				d.giveBack(entry, twin.ID)
				break
			}
		}
	}
}

// welcome gives new players of one peer what they had: by name, or else by seat.
func (d *decision) welcome(players ...PlayerID) {
	if !d.lasting {
		return
	}
	waiting := slices.Clone(players)
	for _, by := range [...]struct{ name, seat bool }{{true, true}, {true, false}, {false, true}} {
		waiting = slices.DeleteFunc(waiting, func(id PlayerID) bool {
			who := d.identityOf(d.Players.Get(id))
			d.Work += len(d.absent.list)
			entry := d.absent.find(func(other identity) bool {
				return other.account == who.account && (!by.name || other.name == who.name) && (!by.seat || other.seat == who.seat)
			})
			if entry != nil {
				d.giveBack(entry, id)
			}
			return entry != nil
		})
	}
}

func (d *decision) giveBack(entry *absentee, to PlayerID) {
	d.absent.remove(entry)
	for _, field := range entry.fieldsIn(d.Round) {
		d.commit(&Written{Target: Target{Player: to}, Field: field, By: d.Players.Get(to).Peer})
	}
	d.Work += d.Claims.Len()
	var won []*Claimed
	for key, claim := range d.Claims.All() {
		if slices.Contains(entry.ids, claim.Player) {
			won = append(won, &Claimed{key, Claim{Player: to, PerRound: claim.PerRound}})
		}
	}
	for _, claimed := range won {
		// Released first, so that a game that counts events counts the key once.
		d.commit(&Released{claimed.Key})
		d.commit(claimed)
	}
}

// A keepsake is an object that was the creator's own when the room was saved.
type keepsake struct {
	object  ObjectID
	locked  bool
	account string
}

// returnKeepsakes is for the first peer of a loaded room.
func (d *decision) returnKeepsakes(peer *Peer) {
	for _, k := range d.keepsakes {
		if k.account != peer.Account || peer.Spectates() {
			continue
		}
		if d.move(d.Objects.Get(k.object), peer.ID, 0); k.locked {
			d.commit(&Locked{k.object, true})
		}
	}
	d.keepsakes = nil
}
