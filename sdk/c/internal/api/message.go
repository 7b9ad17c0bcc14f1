package api

import (
	"errors"

	"github.com/tandem/tandem"
)

func (o SendOptions) target(r *tandem.Room) tandem.Target {
	switch o.To {
	case ToPeers:
		return tandem.Peers(each(o.Peers, func(peer uint64) tandem.Peer { return r.Peer(tandem.PeerID(peer)) }))
	case ToZone:
		return tandem.Zone(o.Zone)
	}
	return [...]tandem.Target{ToOthers: tandem.Others, ToAll: tandem.All, ToHost: tandem.Host, ToOwner: tandem.Owner}[o.To]
}

func Send(c *Client, name string, v Value, o SendOptions) (uint64, error) {
	options, badFlags := optionsOf[tandem.MessageOption](o.Flags)
	encoded, err := v.encode()
	send := func(r *tandem.Room) *tandem.Request {
		if o.Object != 0 {
			return tandem.RPC[raw](name, options...).Send(objectIn(r, o.Object), o.target(r), encoded)
		}
		return tandem.Message[raw](name, options...).Send(r, o.target(r), encoded)
	}
	switch err = errors.Join(badFlags, err); {
	case err != nil:
		return 0, err
	case o.To < ToOthers || o.To > ToZone:
		return 0, badRequest("to is %d, which is none of the TANDEM_TO constants", o.To)
	case len(o.Peers) > 0 && o.To != ToPeers, o.Zone != "" && o.To != ToZone:
		return 0, badRequest("peers need TANDEM_TO_PEERS, and a zone needs TANDEM_TO_ZONE")
	case o.Flags&Unreliable != 0 && c.room != nil:
		return 0, send(c.room).Err()
	}
	return c.change(send)
}
