package api

import (
	"errors"
	"iter"
	"math"

	"github.com/tandem/tandem"
)

// A holder hides which kind of thing has the properties.
type holder interface {
	lookUp(key string) (tandem.Value, bool)
	properties() iter.Seq2[string, tandem.Value]
	set(key string, v raw, options []tandem.PropertyOption) *tandem.Request
	delete(key string) *tandem.Request
	expect(key string, v raw) *tandem.Request
	add(key string, amount, least, most int, options []tandem.CounterOption) *tandem.RequestFor[int]
}

type holding[H interface {
	tandem.Holder
	Properties() iter.Seq2[string, tandem.Value]
}] struct {
	holder   H
	property func(string, ...tandem.PropertyOption) tandem.Property[H, raw]
	reader   func(string, ...tandem.PropertyOption) tandem.Property[H, tandem.Value]
	counter  func(string, int, int, ...tandem.CounterOption) tandem.Counter[H]
}

// holderIn takes an unknown id for an object's, which the server then does not find.
func holderIn(r *tandem.Room, of uint64) holder {
	if of == Room {
		return holding[*tandem.Room]{r, tandem.RoomProperty[raw], tandem.RoomProperty[tandem.Value], tandem.RoomCounter}
	} else if p := r.Player(tandem.PlayerID(of)); readable(p) {
		return holding[tandem.Player]{p, tandem.PlayerProperty[raw], tandem.PlayerProperty[tandem.Value], tandem.PlayerCounter}
	}
	return holding[tandem.Object]{objectIn(r, of), tandem.ObjectProperty[raw], tandem.ObjectProperty[tandem.Value], tandem.ObjectCounter}
}

func (h holding[H]) lookUp(key string) (tandem.Value, bool)      { return h.reader(key).Lookup(h.holder) }
func (h holding[H]) properties() iter.Seq2[string, tandem.Value] { return h.holder.Properties() }
func (h holding[H]) delete(key string) *tandem.Request           { return h.property(key).Delete(h.holder) }

func (h holding[H]) set(key string, v raw, options []tandem.PropertyOption) *tandem.Request {
	return h.property(key, options...).Set(h.holder, v)
}

func (h holding[H]) expect(key string, v raw) *tandem.Request {
	return h.property(key).Expect(h.holder, v)
}

func (h holding[H]) add(key string, amount, least, most int, options []tandem.CounterOption) *tandem.RequestFor[int] {
	return h.counter(key, least, most, options...).Add(h.holder, amount)
}

func Set(c *Client, holder uint64, key string, v Value, flags uint32) (uint64, error) {
	options, badFlags := optionsOf[tandem.PropertyOption](flags)
	encoded, err := v.encode()
	if err = errors.Join(badFlags, err); err != nil {
		return 0, err
	}
	return c.change(func(r *tandem.Room) *tandem.Request { return holderIn(r, holder).set(key, encoded, options) })
}

func Delete(c *Client, holder uint64, key string) (uint64, error) {
	return c.change(func(r *tandem.Room) *tandem.Request { return holderIn(r, holder).delete(key) })
}

func Expect(c *Client, holder uint64, key string, v Value) (uint64, error) {
	encoded, err := v.encode()
	if err != nil {
		return 0, err
	}
	return c.change(func(r *tandem.Room) *tandem.Request { return holderIn(r, holder).expect(key, encoded) })
}

func Add(c *Client, holder uint64, key string, amount, least, most int64, flags uint32) (uint64, error) {
	options, err := optionsOf[tandem.CounterOption](flags)
	if err != nil {
		return 0, err
	} else if int64(int(amount)) != amount {
		return 0, badRequest("the amount %d does not fit this system's 32 bits", amount)
	}
	narrow := func(n int64) int { return int(min(max(n, math.MinInt), math.MaxInt)) }
	return c.askRoom(func(r *tandem.Room, done reply) {
		sum := holderIn(r, holder).add(key, int(amount), narrow(least), narrow(most), options)
		replyWith(done, sum, func(sum int) Event { return Event{Number: int64(sum)} })
	})
}

func playerOrMe(r *tandem.Room, player uint64) tandem.Player {
	if player == 0 {
		return r.Me()
	}
	return r.Player(tandem.PlayerID(player))
}

func Claim(c *Client, player uint64, key string, flags uint32) (uint64, error) {
	options, err := optionsOf[tandem.ClaimOption](flags)
	if err != nil {
		return 0, err
	}
	return c.change(func(r *tandem.Room) *tandem.Request { return playerOrMe(r, player).Claim(key, options...) })
}

func Release(c *Client, key string) (uint64, error) {
	return c.change(func(r *tandem.Room) *tandem.Request { return r.Release(key) })
}
