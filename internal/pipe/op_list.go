package pipe

import (
	"fmt"
	"math"

	"github.com/fxamacker/cbor/v2"

	"github.com/tandem/tandem"
)

// parseFilter reads {"mode":"ctf","skill":{"min":1,"max":5},"map":{"equal":{…}}}.
func parseFilter(f *fields) (filter []tandem.Condition) {
	f.each("filter", func(key string, text []byte) {
		if text[0] != '{' {
			filter = append(filter, tandem.Equal(tandem.RoomProperty[cbor.RawMessage](key), f.asValue(key, text)))
			return
		}
		c := readFields(fmt.Sprintf("the filter on %q", shorten(key)), text)
		equal, least, most := c.value("equal"), c.float("min", -math.MaxFloat64), c.float("max", math.MaxFloat64)
		switch ranged := c.has("min") || c.has("max"); {
		case ranged == (equal != nil):
			c.fail(badRequest(`%s needs either "equal", or "min" and "max"`, c.what))
		case ranged:
			filter = append(filter, tandem.Between(tandem.RoomProperty[float64](key), least, most))
		default:
			filter = append(filter, tandem.Equal(tandem.RoomProperty[cbor.RawMessage](key), equal))
		}
		f.fail(c.finish())
	})
	return filter
}

func parseListOptions(f *fields) tandem.ListOptions {
	return tandem.ListOptions{
		Filter:   parseFilter(f),
		Joinable: f.flag("joinable"),
		PageSize: f.count("page_size"),
		After:    tandem.Cursor(f.integer("cursor", 0, math.MaxInt64, 0)),
	}
}

func parseList(f *fields) action {
	options, onePage := parseListOptions(f), f.has("page_size") || f.has("cursor")
	return action{run: func(p *Pipe, r *request) error {
		var rooms []tandem.Listing
		var take func(tandem.Page, error)
		take = func(page tandem.Page, err error) {
			if rooms = append(rooms, page.Rooms...); err != nil || onePage || page.Next == 0 {
				p.answer(r, describePage(tandem.Page{Rooms: rooms, Next: page.Next}), err)
				return
			}
			options.After = page.Next
			p.client.List(options).Then(take)
		}
		p.client.List(options).Then(take)
		return nil
	}}
}

func parseWatch(f *fields) action {
	options := parseListOptions(f)
	return action{run: func(p *Pipe, r *request) error {
		p.lastWatch++
		number, answered := p.lastWatch, false
		stop := p.client.WatchList(options, func(page tandem.Page, err error) {
			shown := record{}.number("watch", number).merge(describePage(page))
			if err != nil {
				delete(p.watches, number)
			}
			if !answered {
				answered = true
				p.answer(r, shown, err)
			} else if err == nil {
				p.print(event("rooms").merge(shown))
			}
		})
		// Only a refusal comes at once.
		if !answered {
			p.watches[number] = stop
		}
		return nil
	}}
}

func parseUnwatch(f *fields) action {
	f.require("watch")
	number := f.id("watch")
	return action{run: func(p *Pipe, r *request) error {
		// A watch that is stopped before its first page would get no answer.
		if p.othersOpen() {
			return errNotYet
		}
		stop := p.watches[number]
		if stop == nil {
			return refusal(tandem.ErrNotFound, "there is no watch %d", number)
		}
		stop()
		delete(p.watches, number)
		p.answer(r, nil, nil)
		return nil
	}}
}

func describePage(page tandem.Page) record {
	r := record{}.raw("rooms", listJSON(page.Rooms, listingJSON))
	if page.Next != 0 {
		r = r.raw("next", idJSON(page.Next))
	}
	return r
}

func listingJSON(l tandem.Listing) []byte {
	return record{}.text("room", l.Name).number("players", int64(l.Players)).number("max", int64(l.MaxPlayers)).
		text("code", l.Code).flag("closed", l.Closed).flag("has_password", l.HasPassword).props(l.Properties()).json()
}
