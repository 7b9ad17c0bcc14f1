package pipe

import (
	"slices"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/tandem/tandem"
)

// mostPlayers is over any server's peer_players, and bounds what a count allocates.
const mostPlayers = 1024

func parseJoin(f *fields) action {
	f.require("room")
	if f.flag("create") || f.has("load") {
		return enter(f, f.text("room"), (*tandem.Client).JoinOrCreate)
	}
	return enter(f, f.text("room"), (*tandem.Client).Join)
}

func parseCreate(f *fields) action {
	return enter(f, f.text("room"), (*tandem.Client).Create)
}

func parseQuick(f *fields) action {
	return enter(f, "", func(c *tandem.Client, _ string, options tandem.RoomOptions) *tandem.RequestFor[*tandem.Room] {
		return c.QuickJoin(options)
	})
}

func enter(f *fields, name string, join func(*tandem.Client, string, tandem.RoomOptions) *tandem.RequestFor[*tandem.Room]) action {
	options := tandem.RoomOptions{
		MaxPlayers:   f.count("max"),
		Password:     f.text("password"),
		Hidden:       f.flag("hidden"),
		AnyoneWrites: f.flag("anyone_writes"),
		SendRate:     f.count("rate"),
		With:         parseRoomProps(f),
		Filter:       parseFilter(f),
		Grace:        time.Duration(f.count("grace_ms")) * time.Millisecond,
		Linger:       time.Duration(f.count("linger_ms")) * time.Millisecond,
		Load:         f.text("load"),
		Record:       f.flag("record"),
		DirectPaths:  f.flag("direct"),
	}
	options.Players, options.Spectator = parsePlayers(f)
	options.Headless, options.HostLoss = f.flag("headless"), parseHostLoss(f)
	return action{gate: true, run: func(p *Pipe, r *request) error {
		join(p.client, name, options).Then(func(room *tandem.Room, err error) {
			if err != nil {
				p.answer(r, nil, err)
				return
			}
			p.follow(room)
			players := listJSON(room.Self().Players(), func(p tandem.Player) []byte { return idJSON(p.ID()) })
			p.answer(r, record{}.text("room", room.Name()).flag("created", room.Created()).
				peer("peer", room.Self()).raw("players", players).text("code", room.Code()), nil)
		})
		return nil
	}}
}

var hostLosses = map[string]tandem.HostLoss{"": tandem.AppointPlayer, "appoint": tandem.AppointPlayer, "wait": tandem.WaitForHost, "close": tandem.CloseRoom}

func parseHostLoss(f *fields) tandem.HostLoss {
	loss, known := hostLosses[f.text("host_loss")]
	if !known {
		f.mismatch("host_loss", `"appoint", "wait" or "close"`, f.given("host_loss"))
	}
	return loss
}

// parsePlayers reads players, which is a count or a list of names.
func parsePlayers(f *fields) (names []string, spectator bool) {
	text, spectator := f.given("players"), f.flag("spectator")
	if text == nil {
		return nil, spectator
	}
	if text[0] == '[' {
		names = f.texts("players")
	} else if count := f.integer("players", 0, largestCount, 0); count <= mostPlayers {
		names = make([]string, count)
	} else {
		f.fail(overLimit(tandem.ErrLimitReached, "peer_players", "%d players on one peer are over the limit peer_players", count))
	}
	return names, spectator || len(names) == 0
}

func parseRoomProps(f *fields) (with []tandem.Initial) {
	listed := f.texts("listed")
	unset := slices.Clone(listed)
	f.each("props", func(key string, text []byte) {
		options := option[tandem.PropertyOption](slices.Contains(listed, key), tandem.Listed)
		with = append(with, tandem.RoomProperty[cbor.RawMessage](key, options...).With(f.asValue(key, text)))
		unset = slices.DeleteFunc(unset, func(other string) bool { return other == key })
	})
	if len(unset) > 0 {
		f.fail(badRequest(`%q is in "listed" but not in "props"`, shorten(unset[0])))
	}
	return with
}

func parseLeave(*fields) action {
	return action{gate: true, run: inRoom(func(p *Pipe, r *request, room *tandem.Room) error {
		room.Leave().Then(func(err error) { p.answer(r, nil, err) })
		return nil
	})}
}
