package pipe

import "github.com/tandem/tandem"

func parseRound(*fields) change {
	return change{moves: []tandem.ObjectID{anyObject}, ask: func(room *tandem.Room, result *record) {
		room.NextRound().Then(func(error) { *result = result.number("round", int64(room.Round())) })
	}}
}

func parseKick(f *fields) change {
	f.require("peer")
	peer, reason := tandem.PeerID(f.id("peer")), f.text("reason")
	return change{ask: func(room *tandem.Room, _ *record) { room.Kick(room.Peer(peer), reason) }}
}

func parseHandOver(f *fields) change {
	f.require("peer")
	peer := tandem.PeerID(f.id("peer"))
	return change{moves: []tandem.ObjectID{anyObject}, ask: func(room *tandem.Room, _ *record) { room.HandOver(room.Peer(peer)) }}
}

// parseTally reads and then sets, where add would do: it is for showing what a handler reads.
func parseTally(f *fields) action {
	f.require("name", "key")
	name, sum := f.text("name"), tandem.RoomProperty[int64](f.text("key"))
	return action{local: true, run: inRoom(func(p *Pipe, r *request, room *tandem.Room) error {
		if remove := p.tallies[name]; remove != nil {
			remove()
		} else if len(p.tallies) >= mostDeclared {
			return refusal(tandem.ErrLimitReached, "a pipe tallies at most %d messages", mostDeclared)
		}
		p.tallies[name] = tandem.On(room, func(e tandem.Received) {
			var amount int64
			if e.ToHost && e.Name == name && e.Value.Decode(&amount) == nil {
				sum.Set(room, sum.Get(room)+amount)
			}
		})
		p.answer(r, nil, nil)
		return nil
	})}
}

func parseConfigure(f *fields) change {
	var settings []func(*tandem.Room)
	if players := f.count("max"); f.has("max") {
		settings = append(settings, func(room *tandem.Room) { room.SetMaxPlayers(players) })
	}
	if hidden := f.flag("hidden"); f.has("hidden") {
		settings = append(settings, func(room *tandem.Room) { room.SetHidden(hidden) })
	}
	if closed := f.flag("closed"); f.has("closed") {
		settings = append(settings, func(room *tandem.Room) { room.SetClosed(closed) })
	}
	if password := f.text("password"); f.has("password") {
		settings = append(settings, func(room *tandem.Room) { room.SetPassword(password) })
	}
	if len(settings) == 0 {
		f.fail(badRequest(`configure needs "max", "hidden", "closed" or "password"`))
	}
	return change{ask: func(room *tandem.Room, _ *record) {
		for _, set := range settings {
			set(room)
		}
	}}
}
