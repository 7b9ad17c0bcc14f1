package api

import (
	"errors"

	"github.com/tandem/tandem"
)

func filterOf(conditions []Condition) (filter []tandem.Condition, _ error) {
	for _, c := range conditions {
		if c.Equal.Type == ValueNone {
			filter = append(filter, tandem.Between(tandem.RoomProperty[float64](c.Key), c.Least, c.Most))
			continue
		}
		encoded, err := c.Equal.encode()
		if err != nil {
			return nil, err
		}
		filter = append(filter, tandem.Equal(tandem.RoomProperty[raw](c.Key), encoded))
	}
	return filter, nil
}

func initialsOf[H tandem.Holder](with []Property, declare func(string, ...tandem.PropertyOption) tandem.Property[H, raw]) (initials []tandem.Initial, _ error) {
	for _, p := range with {
		options, badFlags := optionsOf[tandem.PropertyOption](p.Flags)
		encoded, err := p.Value.encode()
		if err = errors.Join(badFlags, err); err != nil {
			return nil, err
		}
		initials = append(initials, declare(p.Key, options...).With(encoded))
	}
	return initials, nil
}

func (c *Client) enter(o RoomOptions, how func(string, tandem.RoomOptions) *tandem.RequestFor[*tandem.Room], name string) (uint64, error) {
	filter, badFilter := filterOf(o.Filter)
	with, err := initialsOf(o.With, tandem.RoomProperty[raw])
	switch err = errors.Join(badFilter, err); {
	case err != nil:
		return 0, err
	case o.HostLoss < AppointPlayer || o.HostLoss > CloseRoom:
		return 0, badRequest("there is no host_loss %d", o.HostLoss)
	case o.Saved.Type != ValueNone && o.Saved.Type != ValueBytes:
		return 0, badValue("saved is not bytes; make it with tandem_bytes")
	}
	options := tandem.RoomOptions{
		Players: o.Players, Spectator: o.Spectator, Headless: o.Headless, Password: o.Password, Filter: filter,
		Load: o.Load, Saved: o.Saved.Data, MaxPlayers: o.MaxPlayers, Hidden: o.Hidden, AnyoneWrites: o.AnyoneWrites, With: with,
		SendRate: o.SendRate, NoBeat: o.NoBeat, Grace: o.Grace, Linger: o.Linger, Record: o.Record, DirectPaths: o.DirectPaths,
		HostLoss: [...]tandem.HostLoss{tandem.AppointPlayer, tandem.WaitForHost, tandem.CloseRoom}[o.HostLoss],
	}
	return c.ask(func(done reply) {
		replyWith(done, how(name, options), func(room *tandem.Room) Event {
			c.follow(room)
			return Event{}
		})
	})
}

func Join(c *Client, room string, o RoomOptions) (uint64, error) {
	return c.enter(o, c.client.Join, room)
}

func Create(c *Client, room string, o RoomOptions) (uint64, error) {
	return c.enter(o, c.client.Create, room)
}

func JoinOrCreate(c *Client, room string, o RoomOptions) (uint64, error) {
	return c.enter(o, c.client.JoinOrCreate, room)
}

func QuickJoin(c *Client, o RoomOptions) (uint64, error) {
	return c.enter(o, func(_ string, o tandem.RoomOptions) *tandem.RequestFor[*tandem.Room] { return c.client.QuickJoin(o) }, "")
}

func Leave(c *Client) (uint64, error) {
	if c.room == nil {
		return 0, errNoRoom
	}
	return c.ask(func(done reply) { done.after(c.room.Leave()) })
}

func (o ListOptions) convert() (tandem.ListOptions, error) {
	filter, err := filterOf(o.Filter)
	return tandem.ListOptions{Filter: filter, Joinable: o.Joinable, PageSize: o.PageSize, After: tandem.Cursor(o.After)}, err
}

func describePage(page tandem.Page) Event {
	return Event{Next: uint64(page.Next), Rooms: each(page.Rooms, func(l tandem.Listing) Listing {
		return Listing{l.Name, l.Code, l.Players, l.MaxPlayers, l.Closed, l.HasPassword, propertiesOf(l.Properties())}
	})}
}

func List(c *Client, o ListOptions) (uint64, error) {
	options, err := o.convert()
	if err != nil {
		return 0, err
	}
	return c.ask(func(done reply) { replyWith(done, c.client.List(options), describePage) })
}

// A Watch follows a page of the room list.
type Watch struct {
	registration
	client *Client
	stop   func()
}

func (*Watch) kind() string { return "watch" }

func (w *Watch) close() {
	if w.stop != nil {
		w.stop()
	}
}

func WatchList(c *Client, o ListOptions) (Handle, error) {
	options, err := o.convert()
	if err = errors.Join(err, c.loop.checkRoom()); err != nil {
		return 0, err
	}
	w := &Watch{client: c}
	h, err := c.adopt(w)
	if err == nil {
		w.stop = c.client.WatchList(options, func(page tandem.Page, err error) {
			e := describePage(page)
			e.Type, e.Handle = EventRooms, h
			c.emit(e.with(err))
		})
	}
	return h, err
}

func WatchClose(w *Watch) error { return w.client.disown(w) }

func Regions(c *Client) (uint64, error) {
	return c.ask(func(done reply) {
		replyWith(done, c.client.Regions(), func(regions tandem.Regions) Event {
			return Event{Regions: each(regions, func(r tandem.Region) Region {
				status, _, _ := Explain(r.Err)
				return Region{r.Name, r.Address, r.Ping, status}
			})}
		})
	})
}
