package pipe

import (
	"slices"
	"time"

	"github.com/tandem/tandem"
)

func parseState(*fields) action { return readRoom(describeRoom) }

func describeRoom(room *tandem.Room) record {
	return record{}.record("state", describeState(room)).number("round", int64(room.Round())).
		record("settings", describeSettings(room.Settings())).raw("peers", listJSON(room.Peers(), peerJSON))
}

func parseTime(*fields) action { return readRoom(describeTime) }

func describeTime(room *tandem.Room) record {
	return record{}.float("time_ms", milliseconds(room.Time()))
}

func readRoom(read func(*tandem.Room) record) action {
	return action{local: true, run: inRoom(func(p *Pipe, r *request, room *tandem.Room) error {
		p.answer(r, read(room), nil)
		return nil
	})}
}

func parseStats(*fields) action {
	return action{local: true, run: func(p *Pipe, r *request) error {
		s := p.client.Stats()
		p.answer(r, record{}.
			float("rtt_ms", milliseconds(s.RoundTrip)).float("jitter_ms", milliseconds(s.Jitter)).float("loss", s.Loss).
			number("bytes_sent", int64(s.BytesSent)).number("bytes_received", int64(s.BytesReceived)).
			number("packets_sent", int64(s.PacketsSent)).number("packets_received", int64(s.PacketsReceived)).
			number("dropped", int64(s.Dropped)).raw("direct_peers", directPeersJSON(p.client.Room())).
			number("direct_bytes_sent", int64(s.DirectBytesSent)).number("direct_bytes_received", int64(s.DirectBytesReceived)), nil)
		return nil
	}}
}

func directPeersJSON(room *tandem.Room) []byte {
	var paths []record
	if room != nil {
		for _, peer := range room.Peers() {
			if roundTrip, direct := peer.Direct(); direct {
				paths = append(paths, record{}.peer("peer", peer).float("rtt_ms", milliseconds(roundTrip)))
			}
		}
	}
	return listJSON(paths, record.json)
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// describeState holds nothing that differs between peers in step.
func describeState(room *tandem.Room) record {
	return record{}.text("room", room.Name()).peer("host", room.Host()).props(room.Properties()).
		record("claims", sorted(room.Claims(), record.player)).
		raw("players", listJSON(room.Players(), playerJSON)).
		raw("objects", listJSON(slices.Collect(room.Objects()), objectJSON))
}

func peerJSON(p tandem.Peer) []byte { return record{}.peer("id", p).text("name", p.Name()).json() }

func playerJSON(p tandem.Player) []byte {
	return record{}.player("id", p).peer("peer", p.Peer()).text("name", p.Name()).flag("away", p.Peer().Away()).props(p.Properties()).json()
}

func objectJSON(o tandem.Object) []byte {
	return record{}.object("id", o).merge(describeObject(o)).value("stream", o.Stream()).json()
}

func describeObject(o tandem.Object) record {
	return record{}.text("kind", o.Kind()).peer("owner", o.Owner()).props(o.Properties()).
		textIfAny("key", o.Key()).flagIfSet("locked", o.Locked()).textIfAny("zone", o.Zone())
}

func describeSettings(s tandem.Settings) record {
	return record{}.number("max", int64(s.MaxPlayers)).flag("hidden", s.Hidden).flag("closed", s.Closed).flag("has_password", s.HasPassword)
}
