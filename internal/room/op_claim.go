package room

import (
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/wire"
)

// Stake claims a key for a player, unless anybody has it.
type Stake Claimed

func (k *Stake) layout(c *wire.Codec) { (*Claimed)(k).layout(c) }

// Check implements Op.
func (k *Stake) Check(l *limits.Set) *fault.Error { return name.Check(l, "key", k.Key) }

func (k *Stake) decide(d *decision) *fault.Error {
	if err := d.actFor(k.Player); err != nil {
		return err
	}
	if err := d.requireRound(k.PerRound, "claim", k.Key); err != nil {
		return err
	}
	if claim, taken := d.Claims.Get(k.Key); taken {
		return fault.New(fault.Taken, "%q is claimed by player %d", k.Key, claim.Player)
	}
	if d.Claims.Len() >= d.limits[limits.RoomClaims] {
		return d.limits.Exceeded(limits.RoomClaims, fault.LimitReached, "the room has %d claims", d.Claims.Len())
	}
	d.commit((*Claimed)(k))
	return nil
}

// Release frees a key, for its holder or the host.
type Release struct{ Key string }

func (r *Release) layout(c *wire.Codec) { c.Text(&r.Key) }

// Check implements Op.
func (r *Release) Check(l *limits.Set) *fault.Error { return name.Check(l, "key", r.Key) }

func (r *Release) decide(d *decision) *fault.Error {
	claim, ok := d.Claims.Get(r.Key)
	if !ok {
		return fault.New(fault.NotFound, "%q is not claimed", r.Key)
	}
	if err := d.requireRound(claim.PerRound, "the release of", r.Key); err != nil {
		return err
	}
	if !d.asHost() && d.actFor(claim.Player) != nil {
		return fault.New(fault.NotOwner, "%q is claimed by player %d; only its peer or the host can release it", r.Key, claim.Player)
	}
	d.commit(&Released{r.Key})
	return nil
}
