package pipe

import (
	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
)

// follow prints a room's events. What was there before the join is for state to show.
func (p *Pipe) follow(room *tandem.Room) {
	p.tallies, p.trackers = map[string]func(){}, map[string]*motion.Tracker{}
	tandem.On(room, func(e tandem.Event) {
		if streamed, ok := e.(tandem.Streamed); ok && p.trackers[streamed.Object.Kind()] != nil {
			return
		}
		if received, ok := e.(tandem.Received); ok && received.ToHost {
			defer p.deliver()
		}
		if closed, ok := e.(tandem.Closed); ok && closed.Err != nil {
			p.printClosed(closed.Err)
		}
		for _, r := range eventRecords(room, e) {
			p.print(r)
		}
	})
}

func eventRecords(room *tandem.Room, e tandem.Event) []record {
	if room.CatchingUp() {
		return nil
	}
	if r := describe(room, e); r != nil {
		return []record{r}
	}
	return describePresence(e)
}

// deliver writes the output out before a message to the host counts as handled. If
// it cannot, closing leaves the message to the next host.
func (p *Pipe) deliver() {
	if p.write == nil {
		return
	}
	if p.write(p.output) {
		p.output = p.output[:0]
	} else {
		p.output = nil // a Write that is blocked still has it
		p.client.Close()
	}
}

func (p *Pipe) printClosed(err error) {
	p.toldOfEnd = p.client.Err() != nil
	p.print(event("closed").merge(p.failure(err)))
}

func event(name string) record { return record{}.text("event", name) }

// describe is nil for an event that is not printed.
func describe(room *tandem.Room, e tandem.Event) record {
	switch e := e.(type) {
	case tandem.PlayerJoined:
		return event("joined").player("player", e.Player).peer("peer", e.Player.Peer()).text("name", e.Player.Name())
	case tandem.PlayerLeft:
		return event("left").player("player", e.Player)
	case tandem.HostChanged:
		return event("host").peer("peer", e.Host)
	case tandem.PropertyChanged:
		if e.By.ID() == 0 {
			return nil // an object's first properties, which spawned has
		}
		return event("set").text("key", e.Key).value("value", e.Value).
			merge(about(e.Player, e.Object)).flagIfSet("deleted", !e.Value.Exists())
	case tandem.Claimed:
		return event("claimed").text("key", e.Key).player("player", e.Player)
	case tandem.Released:
		return event("released").text("key", e.Key).player("player", e.Player)
	case tandem.Received:
		return event("message").text("name", e.Name).value("value", e.Value).peer("from", e.From).
			merge(about(tandem.Player{}, e.Object))
	case tandem.Spawned:
		return event("spawned").object("object", e.Object).merge(describeObject(e.Object))
	case tandem.OwnerChanged:
		return event("owner").object("object", e.Object).peer("peer", e.Owner)
	case tandem.LockChanged:
		return event("locked").object("object", e.Object).flag("locked", e.Object.Locked())
	case tandem.Despawned:
		return event("despawned").object("object", e.Object)
	case tandem.Streamed:
		return event("stream").object("object", e.Object).value("value", e.Object.Stream())
	case tandem.RoundStarted:
		return event("round").number("round", int64(e.Round))
	case tandem.SettingsChanged:
		return event("settings").merge(describeSettings(room.Settings()))
	case tandem.Reset:
		return event("reset").flagIfSet("crashed", e.Crashed)
	case tandem.ZoneChanged:
		return event("zone").object("object", e.Object).text("zone", e.Object.Zone())
	case tandem.SightChanged:
		return event("sight").object("object", e.Object).flag("in_sight", e.Object.InSight()).value("stream", e.Object.Stream())
	}
	return nil
}

// describePresence has a record for each player of a peer that is away or back.
func describePresence(e tandem.Event) (records []record) {
	var name string
	var peer tandem.Peer
	switch e := e.(type) {
	case tandem.PeerAway:
		name, peer = "away", e.Peer
	case tandem.PeerBack:
		name, peer = "back", e.Peer
	}
	for _, player := range peer.Players() {
		records = append(records, event(name).player("player", player))
	}
	return records
}

func about(player tandem.Player, object tandem.Object) record {
	switch {
	case player.ID() != 0:
		return record{}.player("player", player)
	case object.ID() != 0:
		return record{}.object("object", object)
	}
	return nil
}
